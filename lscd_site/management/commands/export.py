"""Write a project's dataset, with up-to-date gold."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.datasets.access import project_named
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--format", choices=FORMATS, required=True)
        parser.add_argument("--out", metavar="DIR", type=Path, required=True)

    def handle(self, *, slug: str, format: str, out: Path, **_: Any) -> None:
        self.run_job("export", project_named(slug).pk, format=format, out=str(out.absolute()))
