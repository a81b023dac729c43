"""Print a new API token for an account."""

from typing import Any

from django.core.management import CommandParser

from lscd_site.accounts.actions import create_token, user_named
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        self.stdout.write(create_token(user_named(username), "Command line"))
