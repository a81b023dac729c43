"""Print a link by which people join a project."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Role
from lscd_site.datasets.people.actions import invite
from lscd_site.management.base import LscdCommand
from lscd_site.pages import absolute


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--role", choices=[*map(str.lower, Role.names)], default="annotator")
        parser.add_argument("--days", type=int, default=14, help="how long it works; default: 14")
        parser.add_argument("--email", default="", help="also mail it to this address")

    def handle(self, *, slug: str, role: str, days: int, email: str, **_: Any) -> None:
        invitation = invite(project_named(slug), role=Role[role.upper()], days=days, email=email)
        self.stdout.write(absolute(None, invitation.get_absolute_url()))
