"""What all `lscd` commands share."""

import sys
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from lscd_site.errors import Refusal
from lscd_site.jobs import foreground


class LscdCommand(BaseCommand):
    """Works on a new data folder, and fails with a message. Its help is its module's docstring."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        self.help = sys.modules[self.__module__].__doc__ or ""
        return super().create_parser(prog_name, subcommand, **options)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            migrate()
            return super().execute(*args, **options)
        except Refusal as refusal:
            sys.exit(f"Error: {refusal}")
        except DatabaseError as error:
            sys.exit(f"Error: the database reports: {error}")

    def run_job(self, kind: str, project_id: int, **payload: Any) -> dict[str, Any]:
        """Run a job in the foreground, print its summary, and return its result."""
        result = foreground.run(kind, project_id, **payload)
        for line in result.get("summary", []):
            self.stdout.write(line)
        return result


def migrate() -> None:
    with FileLock(settings.LSCD_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
