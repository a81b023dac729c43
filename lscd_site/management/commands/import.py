"""Import a file, folder or zip into a project."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.formats import READABLE
from lscd_site.datasets.projects.actions import existing_or_tentative
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--project", metavar="SLUG", required=True, help="created if new")
        parser.add_argument(
            "--format", choices=READABLE, help="default: recognised from the headers"
        )

    def handle(self, *, path: Path, project: str, format: str | None, **_: Any) -> None:
        if not path.exists():
            raise Refusal(f"{path}: there is no such file or folder.")
        with existing_or_tentative(project) as target:
            self.run_job("import", target.pk, path=str(path.absolute()), format=format)
