"""Write a project's statistics tables as TSV and LaTeX, with up-to-date gold."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.statistics.files import write_all
from lscd_site.datasets.access import project_named
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--out", metavar="DIR", type=Path, required=True)

    def handle(self, *, slug: str, out: Path, **_: Any) -> None:
        project = project_named(slug)
        self.run_job("gold", project.pk)
        try:
            write_all(project, out)
        except OSError as error:
            raise Refusal(f"{out} cannot be written: {error.strerror}.") from error
        self.stdout.write(f"Wrote {out}")
