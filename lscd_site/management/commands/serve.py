"""Start the web server and the workers."""

import signal
import sys
import warnings
from typing import Any

import waitress
from django.conf import settings
from django.core.management import CommandParser
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from lscd_site import supervisor
from lscd_site.accounts.actions import setup_path
from lscd_site.annotation.demo.loading import load_demo
from lscd_site.annotation.exchange.sources import MAX_UPLOAD_BYTES
from lscd_site.errors import Refusal
from lscd_site.jobs import broker
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a small example project")
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *, demo: bool, host: str, port: int, **_: Any) -> None:
        if host not in ("127.0.0.1", "localhost", "::1") and not settings.LSCD_URL:
            settings.ALLOWED_HOSTS = ["*"]  # Reachable under names that we have not been told.
        # Static files are served from the package itself, so there is no STATIC_ROOT.
        warnings.filterwarnings("ignore", module="whitenoise")
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                connection_limit=1000,
                asyncore_use_poll=True,
                max_request_body_size=MAX_UPLOAD_BYTES,
            )
        except (OSError, ValueError) as error:
            raise Refusal(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error
        address = settings.LSCD_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit())
        with broker.serving(), supervisor.workers():
            if demo:
                load_demo()
            self.stdout.write(f"LSCD Workbench keeps its data in {settings.LSCD_HOME}")
            if path := setup_path():
                self.stdout.write(f"Open this link to create your account:\n\n  {address}{path}\n")
            else:
                self.stdout.write(f"Open {address}{reverse('home')}")
            self.stdout.flush()
            server.run()
