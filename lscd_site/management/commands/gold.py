"""Compute a project's agreement and gold."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.gold.actions import choose_clusters
from lscd_site.datasets.access import project_named
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--recluster", action="store_true", help="set imported clusters aside")
        parser.add_argument(
            "--check",
            action="store_true",
            help="also look for ties, test imported clusters, and find the ceiling for models",
        )

    def handle(self, *, slug: str, recluster: bool, check: bool, **_: Any) -> None:
        project = project_named(slug)
        choose_clusters(project, recluster=recluster)
        self.run_job("check" if check else "gold", project.pk)
