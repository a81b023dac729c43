"""Starting and stopping jobs."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from lscd_site.accounts.models import User
from lscd_site.jobs.models import ACTIVE, Job, State
from lscd_site.jobs.registry import kinds


def enqueue(kind: str, project_id: int, user: User | None, **payload: Any) -> Job:
    job = Job.objects.create(kind=kind, project_id=project_id, user=user, payload=payload)
    wake(job)
    return job


def enqueue_once(kind: str, project_id: int) -> None:
    """Start upkeep that nobody asked for, unless it is under way already."""
    try:
        with transaction.atomic():
            wake(Job.objects.create(kind=kind, project_id=project_id, automatic=True))
    except IntegrityError:
        pass


def wake(job: Job) -> None:
    from lscd_site.jobs import broker  # Commands that run in the foreground never need Celery.

    transaction.on_commit(lambda: broker.wake(job.pk, kinds()[job.kind].queue), robust=True)


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=ACTIVE).update(
        state=State.CANCELLED, finished=timezone.now()
    )
