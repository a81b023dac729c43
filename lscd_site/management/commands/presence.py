"""Show how a project's presence annotation stands. With options, first start or change it."""

from argparse import BooleanOptionalAction
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.presence import actions, queries
from lscd_site.annotation.presence.models import MAX_PER_SHEET
from lscd_site.datasets.access import project_named
from lscd_site.filters import figure
from lscd_site.management.base import LscdCommand

SETTINGS = ("open", "words", "people", "per_sheet", "show_periods")


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("slug", metavar="SLUG")
        add("--open", action=BooleanOptionalAction, help="open or close the task")
        add("--words", nargs="*", metavar="LEMMA", help="none for every word that has senses")
        add("--people", nargs="*", metavar="USERNAME", help="none for every annotator")
        add(
            "--per-sheet",
            type=int,
            choices=range(1, MAX_PER_SHEET + 1),
            metavar="N",
            help="annotators for each word and period (2 at first)",
        )
        add("--show-periods", action=BooleanOptionalAction, help="tell annotators the period")

    def handle(self, *, slug: str, **options: Any) -> None:
        project, say = project_named(slug), self.stdout.write
        if settings := {name: options[name] for name in SETTINGS if options[name] is not None}:
            actions.configure_by_name(project, **settings)
        self.run_job("gold", project.pk)
        summary, marks = queries.summary(project), queries.Overview(project)
        if task := summary["task"]:
            state = "open" if task["open"] else "closed"
            say(
                "The task is {}. Sets finished: {finished} of {wanted}.".format(
                    state, **summary["progress"]
                )
            )
        else:
            say("There is no presence task. Start one with --open.")
        for part in [
            summary["agreement"] | {"period": "all periods"},
            *summary["agreement"]["periods"],
        ]:
            kappa = "undefined" if part["kappa"] is None else figure(part["kappa"], 3)
            say(f"Cohen’s κ, {part['period']}: {kappa} (answers compared: {part['overlap']:,})")
        for title, cells in (("Disagreements", marks.waiting()), ("Conflicts", marks.conflicts())):
            say(f"{title}: {len(cells):,}")
            for cell in cells:
                say("  {lemma}, {grouping}, sense {sense}".format(**cell))
