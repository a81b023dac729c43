"""Run a model on a project and score it against the gold.

Writes predictions.tsv and metrics.json, or for a sweep sweep.tsv, sweep.tex and metrics.json.
"""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.management.base import LscdCommand
from lscd_site.modeling import arguments
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.runs import actions, configuration, files


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--task", choices=TASKS, help="needed unless the configuration has it")
        arguments.add_model(parser)
        parser.add_argument(
            "--config",
            metavar="FILE",
            type=Path,
            help="a TOML configuration, or an earlier run's metrics.json to repeat it",
        )
        parser.add_argument(
            "--sweep",
            action="store_const",
            const={},
            help="score every layer with the usual measures",
        )
        parser.add_argument("--name", help="for the leaderboard")
        arguments.add_selection(parser)
        parser.add_argument("--out", metavar="DIR", type=Path, required=True)

    def handle(self, *, slug: str, config: Path | None, out: Path, **options: Any) -> None:
        project = project_named(slug)
        values = configuration.read(config) if config else {}
        given = arguments.given(configuration.Configuration, options)
        values = configuration.overridden(values, given)
        out.mkdir(parents=True, exist_ok=True)
        run = actions.create(project, None, values)
        self.run_job("run", project.pk, run=run.pk)
        run.refresh_from_db()
        for name in files.names(run):
            (out / name).write_bytes(files.content(run, name))
