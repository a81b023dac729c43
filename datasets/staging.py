"""All or nothing, without holding the write lock against annotators."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import batched
from typing import Any

from django.apps import apps
from django.db import connection, transaction

from lscd_site.datasets.models import Batch, Project, Staged
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.runner import Attempt
from lscd_site.jobs.sweeper import silent_since

DISCARD_ROWS = 2000


@contextmanager
def staging(attempt: Attempt, project: Project) -> Iterator[Batch]:
    """A batch to write rows under. Unless the block publishes it, they are removed at its end.

    Publish by deleting the batch inside `attempt.publishing()`.
    """
    batch = _open(attempt, project)
    batch_id = batch.pk
    try:
        yield batch
    finally:
        if Batch.objects.filter(pk=batch_id).exists():
            _discard(batch_id)


def _open(attempt: Attempt, project: Project) -> Batch:
    mine = {"job_id": attempt.job.pk, "attempt": attempt.job.attempt}
    while True:
        batch, created = Batch.objects.get_or_create(project=project, defaults=mine)
        if created:
            return batch
        owner = Job.objects.filter(pk=batch.job_id, attempt=batch.attempt, state=State.RUNNING)
        if owner.filter(heartbeat__gte=silent_since()).exists():
            attempt.progress("Waiting for another import into this project")
            time.sleep(0.5)
        else:
            owner.update(state=State.QUEUED)  # Should it be alive after all, it can write no more.
            _discard(batch.pk)


def _discard(batch_id: int) -> None:
    staged = {model for model in apps.get_models() if issubclass(model, Staged)}
    needs: dict[Any, set[Any]] = {
        m: {f.related_model for f in m._meta.fields} & staged - {m} for m in staged
    }
    for model in reversed(list(TopologicalSorter(needs).static_order())):
        ids = model.with_staged.filter(batch=batch_id).order_by("-id").values_list("id", flat=True)
        for chunk in batched(list(ids), DISCARD_ROWS, strict=False):
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(
                    f"DELETE FROM {model._meta.db_table} WHERE batch = %s AND id BETWEEN %s AND %s",
                    [batch_id, chunk[-1], chunk[0]],
                )
    Batch.objects.filter(pk=batch_id).delete()
