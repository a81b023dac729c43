"""Import a file, folder or zip, or a published dataset, into a project."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.catalogue import datasets
from lscd_site.annotation.exchange.columns import MEANINGS, described
from lscd_site.annotation.exchange.formats import READABLE
from lscd_site.datasets.projects.actions import existing_or_tentative
from lscd_site.errors import Refusal
from lscd_site.management.base import LscdCommand


class Previewed(Exception):
    """Leaves the block that made the project, so that a preview leaves no new one behind."""


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            help=f"or NAME[@VERSION] of a published dataset: {', '.join(datasets.NAMES)}",
        )
        parser.add_argument(
            "--project",
            metavar="SLUG",
            default="",
            help="created if new; default: a published dataset's name",
        )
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
        if not all("=" in entry for entry in column):
            raise Refusal("Write --column as NAME=MEANING, such as --column Beleg=text.")
        payload: dict[str, Any] = {
            "format": format,
            "columns": dict(c.rsplit("=", 1) for c in column),
        }
        if path.exists():
            if not project:
                raise Refusal("Say which project to import into, with --project SLUG.")
            kind = "import-preview" if preview else "import"
            payload["path"] = str(path.absolute())
        elif str(path).partition("@")[0] in datasets.NAMES:
            kind, project = "fetch", project or str(path).replace("@", "-").replace(".", "-")
            payload |= {"dataset": str(path), "preview": preview}
        else:
            raise Refusal(f"{path}: there is no such file, folder or published dataset.")
        with suppress(Previewed), existing_or_tentative(project) as target:
            result = self.run_job(kind, target.pk, **payload)
            if preview:
                self._show(result)
                raise Previewed

    def _show(self, result: dict[str, Any]) -> None:
        for table in result["tables"]:
            more = f" and {table['count'] - 1:,} more like it" * (table["count"] > 1)
            self.stdout.write(f"\n{table['name']}{more}: {table['kind'] or 'not understood'}")
            for column in table["columns"]:
                meaning = described(column["read_as"]) if column["read_as"] else "-"
                self.stdout.write(f"  {column['name']:<30} {meaning}")
        if result["problems"]:
            raise Refusal("\n".join(["This cannot be imported.", *result["problems"]]))
