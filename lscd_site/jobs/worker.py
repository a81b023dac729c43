"""A Celery worker for one queue."""

import logging
import threading
import time
import uuid
import warnings

from celery.exceptions import SecurityWarning
from django.db import close_old_connections, connection
from kombu.transport.sqlalchemy import Transport

from lscd_site.jobs import broker, sweeper
from lscd_site.jobs.actions import wake
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.registry import QUEUES, kinds
from lscd_site.jobs.runner import claim

SWEEP_SECONDS = 2
log = logging.getLogger(__name__)


@broker.app.task(name=broker.RUN_TASK)
def run_job(job_id: int) -> None:
    try:
        if attempt := claim(job_id):
            attempt.run()
    finally:
        connection.close()


def work(queue: str) -> None:
    # This transport hands its options to SQLAlchemy, so the interval cannot be one of them.
    Transport.polling_interval = 0.2
    warnings.filterwarnings("ignore", category=SecurityWarning)  # About running as root.
    mine = [name for name, kind in kinds().items() if kind.queue == queue]
    for job in Job.objects.filter(state=State.QUEUED, kind__in=mine, foreground=False):
        wake(job)
    if queue == "analysis":
        threading.Thread(target=_keep_sweeping, daemon=True).start()
    broker.app.Worker(
        hostname=f"{queue}-{uuid.uuid4().hex[:8]}@lscd",
        queues=[queue],
        pool_cls="threads",
        concurrency=QUEUES[queue],
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _keep_sweeping() -> None:
    while True:
        try:
            close_old_connections()
            sweeper.sweep()
        except Exception:
            log.exception("Sweep failed")
        time.sleep(SWEEP_SECONDS)
