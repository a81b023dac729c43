"""Print a task's leaderboard, first scoring again the runs whose gold has changed."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.jobs import foreground
from lscd_site.management.base import LscdCommand
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.leaderboard import queries, tables


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--task", choices=TASKS, required=True)
        parser.add_argument("--format", choices=tables.FORMATS, default="tsv")

    def handle(self, *, slug: str, task: str, format: str, **_: Any) -> None:
        project = project_named(slug)
        foreground.run("rescore", project.pk)
        table = tables.of_boards(task, queries.boards(project, task))
        self.stdout.write(tables.FORMATS[format](table))
