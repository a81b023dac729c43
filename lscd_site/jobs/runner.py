"""Runs a job, in a worker or in the foreground, so that only one attempt can publish."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from lscd_site.errors import Refusal
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.registry import kinds

HEARTBEAT_SECONDS = 1
log = logging.getLogger(__name__)

type Listener = Callable[[str, int, int], None]


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Attempt:
    """A handler's hold on its job."""

    def __init__(self, job: Job, listener: Listener | None) -> None:
        self.job = job
        self._listener = listener
        self._lost = False

    def progress(self, step: str, done: int = 0, total: int = 0) -> None:
        """Report progress (total 0 if unknown). It is cheap, and is where a cancelled job stops."""
        if self._lost:
            raise Superseded
        self.job.step, self.job.done, self.job.total = step, done, total
        if self._listener:
            self._listener(step, done, total)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that commits only while this attempt holds the job. Keep it short."""
        with transaction.atomic():
            if not self._save():
                raise Superseded
            yield

    def run(self) -> None:
        finished = threading.Event()
        beating = threading.Thread(target=self._beat, args=[finished], daemon=True)
        beating.start()
        try:
            result = kinds()[self.job.kind].handler(self, **self.job.payload)
            self._save(state=State.DONE, result=result, finished=timezone.now())
        except Superseded:
            pass
        except Exception as error:
            if not isinstance(error, Refusal | OSError):
                log.exception("Job %s failed", self.job.pk)
            self._save(state=State.FAILED, error=str(error) or repr(error), finished=timezone.now())
        finally:
            finished.set()
            beating.join()

    def _save(self, **fields: Any) -> bool:
        job = self.job
        progress = {"step": job.step, "done": job.done, "total": job.total}
        return bool(self._held().update(heartbeat=timezone.now(), **progress, **fields))

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=State.RUNNING, attempt=self.job.attempt)

    def _beat(self, finished: threading.Event) -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                self._lost = not self._save()
            except DatabaseError:
                log.warning("Job %s missed a heartbeat", self.job.pk)
                connection.close()
        connection.close()


def claim(job_id: int, listener: Listener | None = None) -> Attempt | None:
    """Take a waiting job. A duplicate message gets None."""
    waiting = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not (job := waiting.first()):
        return None
    now = timezone.now()
    won = waiting.filter(attempt=job.attempt).update(
        state=State.RUNNING, attempt=job.attempt + 1, started=now, heartbeat=now
    )
    job.attempt, job.started = job.attempt + 1, now
    return Attempt(job, listener) if won else None
