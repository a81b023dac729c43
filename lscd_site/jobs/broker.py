"""The Celery app: on Redis, or embedded on a SQLite file of its own."""

from celery import Celery
from django.conf import settings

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


def discard_embedded_messages() -> None:
    """The embedded transport keeps every message it ever delivered. Jobs' rows lose nothing."""
    EMBEDDED.unlink(missing_ok=True)
