"""Upkeep that every analysis worker does between jobs. Any number may do it at once."""

import shutil
from datetime import datetime, timedelta

from django.db.models import Q
from django.dispatch import Signal
from django.utils import timezone

from lscd_site.jobs.actions import wake
from lscd_site.jobs.models import Job, State

SILENCE = timedelta(seconds=45)
MAX_ATTEMPTS = 3
KEEP_AUTOMATIC = timedelta(minutes=5)
KEEP = timedelta(days=30)

tick = Signal()
"""Sent at every sweep, for the apps' own upkeep."""


def silent_since() -> datetime:
    """A running job with no heartbeat since this time has lost its process."""
    return timezone.now() - SILENCE


def sweep() -> None:
    now = timezone.now()
    silent = Job.objects.filter(heartbeat__lt=silent_since())
    hopeless = Q(attempt__gte=MAX_ATTEMPTS) | Q(foreground=True)
    silent.filter(hopeless, state__in=[State.RUNNING, State.QUEUED]).update(
        state=State.FAILED,
        finished=now,
        error="The process that ran this job stopped. It may have run out of memory.",
    )
    silent.filter(state=State.RUNNING).update(state=State.QUEUED)
    for job in silent.filter(state=State.QUEUED):
        Job.objects.filter(pk=job.pk, state=State.QUEUED).update(heartbeat=now)
        wake(job)

    expired = Q(finished__lt=now - KEEP) | Q(automatic=True, finished__lt=now - KEEP_AUTOMATIC)
    for job in Job.objects.filter(expired):
        shutil.rmtree(job.folder, ignore_errors=True)
        job.delete()
    tick.send(None)
