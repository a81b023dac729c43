"""The Celery app: on Redis, or embedded on a SQLite file of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from django.conf import settings
from filelock import FileLock, Timeout

from lscd_site.errors import Refusal

EMBEDDED = settings.LSCD_HOME / "broker.sqlite3"
RUN_TASK = "lscd.run_job"

app = Celery("lscd", broker=settings.REDIS_URL or f"sqla+sqlite:///{EMBEDDED}", fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_acks_late=True,
    task_publish_retry=False,  # The sweeper sends a lost message again.
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_max_retries=None,
)


def wake(job_id: int, queue: str) -> None:
    app.send_task(RUN_TASK, args=[job_id], queue=queue)


@contextmanager
def serving() -> Iterator[None]:
    """Start the embedded broker empty: it keeps every message, and the jobs' rows lose nothing."""
    if settings.REDIS_URL:
        yield
        return
    try:
        with FileLock(EMBEDDED.with_suffix(".lock"), timeout=0):
            EMBEDDED.unlink(missing_ok=True)
            yield
    except Timeout:
        raise Refusal(f"Another server is using {settings.LSCD_HOME}.") from None
