"""Print a link by which people join a project."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Role
from lscd_site.datasets.people.actions import DEFAULT_DAYS, ROLES, invite
from lscd_site.management.base import LscdCommand
from lscd_site.pages import absolute


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--role", choices=ROLES, default="annotator")
        parser.add_argument(
            "--days", type=int, default=DEFAULT_DAYS, help="how long it works; default: %(default)s"
        )
        parser.add_argument("--email", default="", help="also mail it to this address")

    def handle(self, *, slug: str, role: str, days: int, email: str, **_: Any) -> None:
        invitation = invite(project_named(slug), role=Role[role.upper()], days=days, email=email)
        self.stdout.write(absolute(None, invitation.get_absolute_url()))
