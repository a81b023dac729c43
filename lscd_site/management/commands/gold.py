"""Compute a project's agreement and gold."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.exchange.writing import FileNames
from lscd_site.annotation.gold import charts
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
        parser.add_argument("--figures", metavar="DIR", type=Path, help="write the figures as SVG")

    def handle(
        self, *, slug: str, recluster: bool, check: bool, figures: Path | None, **_: Any
    ) -> None:
        project = project_named(slug)
        choose_clusters(project, recluster=recluster)
        self.run_job("check" if check else "gold", project.pk)
        if figures:
            figures.mkdir(parents=True, exist_ok=True)
            names = FileNames()
            for name, svg in charts.every_figure(project):
                (figures / f"{names.of(name)}.svg").write_text(svg, encoding="utf-8")
