"""Score predictions that were made elsewhere, and put them on the leaderboard."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.management.base import LscdCommand
from lscd_site.modeling import arguments
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.runs import files
from lscd_site.modeling.source import Selection


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("file", metavar="FILE", type=Path, help="laid out as predictions.tsv")
        parser.add_argument("--task", choices=TASKS, required=True)
        parser.add_argument("--name", default="", help="for the leaderboard")
        arguments.add_selection(parser)
        parser.add_argument("--out", metavar="DIR", type=Path, help="for metrics.json")

    def handle(self, *, slug: str, file: Path, out: Path | None, **options: Any) -> None:
        project, selection = project_named(slug), arguments.given(Selection, options)
        upload = {"path": str(file.absolute()), "task": options["task"], "name": options["name"]}
        result = self.run_job("predictions", project.pk, selection=selection, **upload)
        if out:
            out.mkdir(parents=True, exist_ok=True)
            run = project.runs.get(pk=result["run"])
            (out / "metrics.json").write_bytes(files.content(run, "metrics.json"))
