"""Tune an encoder on a project's judgments, or adapt it to its text."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.management.base import LscdCommand
from lscd_site.modeling import arguments
from lscd_site.modeling.engine.recipes import Training
from lscd_site.modeling.training import actions


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--name", help="later runs call it trained:SLUG/NAME")
        arguments.add_model(parser)
        parser.add_argument("--release", metavar="NAME", help="learn from its train split")
        parser.add_argument(
            "--also", dest="projects", metavar="SLUG", nargs="+", help="more projects"
        )
        for name, field in Training.model_fields.items():
            about = f"{field.title}. {field.description} Default: {field.default}"
            parser.add_argument(f"--{name.replace('_', '-')}", help=about)

    def handle(self, *, slug: str, **options: Any) -> None:
        project = project_named(slug)
        model = actions.create(project, None, arguments.given(actions.TrainingRequest, options))
        self.run_job("train", project.pk, model=model.pk)
