"""List and decide disagreements and flagged usages. Lists are printed as JSON Lines."""

import json
from argparse import ArgumentParser
from itertools import batched
from typing import Any

from django.core.management import CommandParser
from django.http import Http404

from lscd_site.accounts.actions import user_named
from lscd_site.accounts.models import User
from lscd_site.annotation.adjudication import actions, forms, queries, serializers
from lscd_site.annotation.adjudication.models import Act, Rules
from lscd_site.annotation.models import Subject, Task
from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs import foreground
from lscd_site.management.base import LscdCommand

LISTS = {
    "cases": "the cases that wait, the most consequential first",
    "flags": "the flagged usages",
    "trail": "all that adjudicators did, newest first",
}


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)

        def verb(name: str, text: str) -> ArgumentParser:
            sub = verbs.add_parser(name, help=text, description=text)
            sub.add_argument("slug", metavar="SLUG")
            if name not in LISTS:
                sub.add_argument("--by", metavar="USERNAME", required=True, help="who decides")
            return sub

        for name, text in LISTS.items():
            verb(name, f"list {text}")
        verb("majorities", "decide waiting cases as their majority did")
        verb("undo", "undo a line of the trail").add_argument("id", metavar="ID", type=int)
        decide = verb("decide", "decide a case, named as `cases` lists it")
        decide.add_argument("task", choices=Task.values)
        decide.add_argument("usage", type=int)
        decide.add_argument("other", type=int, nargs="?")
        decide.add_argument("--label", type=int, nargs="+", required=True)
        settle = verb("settle", "correct a usage's target, keep it, or leave it out")
        settle.add_argument("usage", type=int)
        settle.add_argument("action", choices=[str(name) for name, _ in forms.FIXES])
        settle.add_argument("--target", default="", help="the right span, such as 17:25")
        for sub in (decide, settle):
            sub.add_argument("--reason", default="")

    def handle(self, *, verb: str, slug: str, **options: Any) -> None:
        project = project_named(slug)
        if verb in ("cases", "majorities"):
            foreground.run("gold", project.pk)
        if verb == "cases":
            for page in batched(queries.queue(project), 200, strict=False):
                self.show(serializers.CaseSerializer, queries.cases(project, page))
        elif verb == "flags":
            blind = Rules.of(project).blind
            self.show(serializers.FlaggedUsageSerializer, queries.flagged(project), blind=blind)
        elif verb == "trail":
            self.show(serializers.ActSerializer, queries.trail(project))
        else:
            try:
                act = _act(verb, project, user_named(options["by"]), options)
            except Http404, Act.DoesNotExist:
                raise Refusal("The project has nothing with that id.") from None
            self.show(serializers.ActSerializer, [act])

    def show(self, serializer: Any, rows: Any, **context: Any) -> None:
        for row in serializer(rows, many=True, context=context).data:
            self.stdout.write(json.dumps(row, ensure_ascii=False))


def _act(verb: str, project: Project, user: User, given: dict[str, Any]) -> Act:
    match verb:
        case "majorities":
            return actions.accept_majorities(project, user, queries.queue(project))
        case "undo":
            return actions.undo(project, user, Act.objects.get(project=project, pk=given["id"]))
        case "decide":
            subject = Subject(given["task"], given["usage"], given["other"])
            return actions.decide(
                project, user, subject, labels=given["label"], reason=given["reason"]
            )
        case _:
            fix = {name: given[name] for name in ("action", "target", "reason")}
            return actions.settle(project, user, queries.usage(project, given["usage"]), **fix)
