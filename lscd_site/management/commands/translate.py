"""Start or update a translation of the interface, and put it to use.

The catalogue is kept in the data folder. Fill it in, run this again, and restart the server.
It needs GNU gettext.
"""

import contextlib
import shutil
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser, call_command

from lscd_site.features import APPS
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("locale", help="such as de or pt_BR")

    def handle(self, *, locale: str, **_: Any) -> None:
        # makemessages reads the working folder, and the apps need not lie in one.
        sources = [Path(import_module(app).__path__[0]) for app in ("lscd_site", *APPS)]
        only = {"locale": [locale], "verbosity": 0}
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for source in (*sources, settings.BESIDE_APPS / "templates"):
                shutil.copytree(source, source.name, ignore=shutil.ignore_patterns("locale"))
            call_command("makemessages", add_location="never", **only)
            call_command("compilemessages", **only)
        self.stdout.write(str(settings.LOCALE_PATHS[0] / locale / "LC_MESSAGES" / "django.po"))
