"""Create, open, close and follow studies."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import CommandParser
from django.db import models

from lscd_site.annotation.crowd.actions import study_path
from lscd_site.annotation.models import Study, Task
from lscd_site.annotation.quality import queries as quality
from lscd_site.annotation.quality import report
from lscd_site.annotation.studies import actions, lists, plans, queries
from lscd_site.annotation.studies.designs import DESIGNS, LIST
from lscd_site.annotation.studies.serializers import StudySerializer
from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.filters import figure
from lscd_site.management.base import LscdCommand

FIELDS = (*actions.SETTINGS, *actions.DESIGN)
FROM_FILES = ("guidelines", "consent")
FIGURES = ("seconds", "agreement", "shift", "checks_right", "checks", "repeats_same", "repeats")


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)

        def verb(name: str, text: str, *, of_study: bool = True) -> ArgumentParser:
            sub = verbs.add_parser(name, help=text, description=text)
            sub.add_argument("slug", metavar="SLUG")
            if of_study:
                sub.add_argument("id", metavar="ID", type=int)
            return sub

        _creation_options(verb("create", "draw a study's items and open it", of_study=False))
        verb("list", "list a project's studies", of_study=False)
        verb("status", "show a study's progress and its annotators' figures")
        verb("close", "hand out no more items")
        verb("open", "open a study").add_argument(
            "--main-round", choices=["keep-pilot", "repeat-pilot"], help="end its pilot"
        )

    def handle(self, *, verb: str, slug: str, **options: Any) -> None:
        project = project_named(slug)
        if verb == "create":
            self.create(project, options)
            return
        studies = project.studies.all() if verb == "list" else [_study(project, options["id"])]
        if options.get("main_round"):
            actions.open_main_round(studies[0], keep_pilot=options["main_round"] == "keep-pilot")
        elif verb in ("open", "close"):
            actions.set_open(studies[0], verb == "open")
        self.row("id", "name", "task", "state", "answered", "wanted")
        for study in studies:
            state = "pilot" if study.state == Study.State.OPEN and study.piloting else study.state
            self.row(study.pk, study.name, study.task, state, study.answered, study.wanted)
        if verb == "status":
            self.status(studies[0])

    def create(self, project: Project, options: dict[str, Any]) -> None:
        names = (*FIELDS, "task", "design", "words", "annotators", "previous")
        data = {name: options[name] for name in names if options[name] is not None}
        data |= {name: _text(data[name]) for name in FROM_FILES if name in data}
        if options["list"]:
            data["design"] = LIST
        given = StudySerializer(data=data, context={"project": project})
        if not given.is_valid():
            errors = (f"--{k.replace('_', '-')}: {v[0]}" for k, v in given.errors.items())
            raise Refusal("\n".join(errors))
        fields = {name: value for name, value in given.validated_data.items() if name != "start"}
        if path := options["list"]:
            with path.open("rb") as file:
                fields["listed"] = lists.read(project, fields["task"], File(file))
        plan = plans.plan(project, **fields)
        effort = plan.effort
        self.stdout.write(
            f"{effort.items:,} items and {effort.judgments:,} judgments: about "
            f"{effort.hours:,.1f} hours at {effort.seconds:.0f} seconds each."
        )
        if not options["dry_run"]:
            study = actions.save(plan)
            self.run_job("study", project.pk, study=study.pk, start=not options["closed"])
            if study.completion_code:
                self.stdout.write(f"Crowd workers enter at {study_path(study)}")

    def status(self, study: Study) -> None:
        found = report.compute(study)
        self.stdout.write(f"\nα = {figure(found['alpha'])} on {found['compared']:,} items\n\n")
        self.row("annotator", "answered", *FIGURES)
        for person in quality.people(study, found, queries.enrolments(study)):
            cells = (person[name] for name in FIGURES)
            rounded = ("nan" if cell is None else round(cell, 3) for cell in cells)
            self.row(person["enrolment"], person["enrolment"].answered, *rounded)

    def row(self, *cells: object) -> None:
        self.stdout.write("\t".join(" ".join(str(cell).split()) for cell in cells))


def _creation_options(parser: ArgumentParser) -> None:
    parser.add_argument("--task", choices=Task.values, help="by default, the design's first")
    parser.add_argument("--design", choices=DESIGNS)
    parser.add_argument("--list", type=Path, metavar="FILE", help="a table of the items to ask")
    parser.add_argument("--words", nargs="+", metavar="LEMMA", help="by default, all")
    parser.add_argument("--annotators", nargs="+", metavar="USER", help="by default, everyone")
    parser.add_argument("--previous", type=int, metavar="ID", help="the round that this follows")
    parser.add_argument("--closed", action="store_true", help="do not open it yet")
    parser.add_argument("--dry-run", action="store_true", help="only count judgments and hours")
    for field in (field for field in Study._meta.fields if field.name in FIELDS):
        how: dict[str, Any] = {"metavar": "N" if isinstance(field, models.IntegerField) else "TEXT"}
        if isinstance(field, models.BooleanField):
            how = {"action": "store_const", "const": True}
        elif field.name in FROM_FILES:
            how = {"type": Path, "metavar": "FILE"}
        parser.add_argument(
            f"--{field.name.replace('_', '-')}", help=str(field.verbose_name), **how
        )


def _study(project: Project, pk: int) -> Study:
    if study := project.studies.filter(pk=pk).first():
        return study
    raise Refusal(f"There is no study {pk} in this project. `lscd study list` shows them.")


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError as error:
        raise Refusal(f"{path}: the text is not UTF-8.") from error
