"""Run one more worker, for a server that uses PostgreSQL and Redis."""

import argparse
from typing import Any

from django.core.management import CommandParser

from lscd_site import supervisor
from lscd_site.jobs.registry import QUEUES
from lscd_site.jobs.worker import work
from lscd_site.management.base import LscdCommand


class Command(LscdCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=QUEUES, help="the kind of work it takes")
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, queue: str, supervised: bool, **_: Any) -> None:
        if supervised:
            supervisor.follow_supervisor()
        work(queue)
