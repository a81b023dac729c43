"""Import a file, folder or zip into a project."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.columns import MEANINGS, described
from lscd_site.annotation.exchange.formats import READABLE
from lscd_site.datasets.projects.actions import existing_or_tentative
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Previewed(Exception):
    """Leaves the block that made the project, so that a preview leaves no new one behind."""


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--project", metavar="SLUG", required=True, help="created if new")
        parser.add_argument(
            "--format", choices=READABLE, help="default: recognised from the headers"
        )
        parser.add_argument(
            "--column",
            metavar="NAME=MEANING",
            action="append",
            default=[],
            help=f"say what a column holds: {', '.join(MEANINGS)}",
        )
        parser.add_argument(
            "--preview", action="store_true", help="show how it would be read, and change nothing"
        )

    def handle(
        self,
        *,
        path: Path,
        project: str,
        format: str | None,
        column: list[str],
        preview: bool,
        **_: Any,
    ) -> None:
        if not path.exists():
            raise Refusal(f"{path}: there is no such file or folder.")
        if not all("=" in entry for entry in column):
            raise Refusal("Write --column as NAME=MEANING, such as --column Beleg=text.")
        columns = dict(entry.rsplit("=", 1) for entry in column)
        payload = {"path": str(path.absolute()), "format": format, "columns": columns}
        with suppress(Previewed), existing_or_tentative(project) as target:
            if preview:
                self._show(self.run_job("import-preview", target.pk, **payload))
                raise Previewed
            self.run_job("import", target.pk, **payload)

    def _show(self, result: dict[str, Any]) -> None:
        for table in result["tables"]:
            more = f" and {table['count'] - 1:,} more like it" * (table["count"] > 1)
            self.stdout.write(f"\n{table['name']}{more}: {table['kind'] or 'not understood'}")
            for column in table["columns"]:
                meaning = described(column["read_as"]) if column["read_as"] else "-"
                self.stdout.write(f"  {column['name']:<30} {meaning}")
        if result["problems"]:
            raise Refusal("\n".join(["This cannot be imported.", *result["problems"]]))
