"""Give an account an API token, a role or a password link, or remove it."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.accounts import actions
from lscd_site.accounts.models import User
from lscd_site.datasets.access import project_named
from lscd_site.datasets.models import Role
from lscd_site.datasets.people.actions import ROLES, set_role
from lscd_site.management.base import LscdCommand
from lscd_site.pages import absolute

ACTIONS = {
    "token": "print a new API token",
    "reset": "print a link for choosing a new password",
    "role": "set the role in a project",
    "promote": "make it an admin of the whole server",
    "remove": "delete the account; its answers stay under a pseudonym",
}


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        commands = parser.add_subparsers(dest="action", required=True)
        for name, help in ACTIONS.items():
            command = commands.add_parser(name, help=help)
            command.add_argument("username")
            if name == "role":
                command.add_argument("slug", metavar="SLUG")
                command.add_argument("role", choices=[*ROLES, "none"])

    def handle(self, *, action: str, username: str, **options: Any) -> None:
        user = actions.user_named(username)
        match action:
            case "token":
                self.stdout.write(actions.create_token(user, "Command line"))
            case "reset":
                self.stdout.write(absolute(None, actions.reset_path(user)))
            case "role":
                role = Role.__members__.get(options["role"].upper())
                set_role(project_named(options["slug"]), user, role)
            case "promote":
                User.objects.filter(pk=user.pk).update(is_superuser=True)
            case "remove":
                actions.remove(user)
