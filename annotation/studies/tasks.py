from itertools import batched
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Item, Study
from lscd_site.annotation.studies import drawing
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets import bulk
from lscd_site.errors import Refusal
from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt


def _link(job: Job, slug: str) -> str:
    return reverse("study", args=[slug, job.payload["study"]])


@job("study", _("Preparing a study"), link=_link)
def draw_items(attempt: Attempt, study: int, start: bool) -> dict[str, Any]:
    target = Study.objects.get(pk=study)
    if target.state == Study.State.PREPARING:
        _prepare(attempt, target, Study.State.OPEN if start else Study.State.CLOSED)
    return {"summary": [f"Study {study} is {target.state}, with {target.item_count:,} items."]}


def _prepare(attempt: Attempt, study: Study, state: str) -> None:
    for earlier in batched(study.items.values_list("id", flat=True), 500, strict=False):
        with attempt.publishing():
            Item.objects.filter(pk__in=earlier).delete()
    rows = drawing.draw(study, lambda done, total: attempt.progress("Drawing items", done, total))
    if not len(rows):
        raise Refusal("The earlier rounds have asked all that this design could draw.")
    reason = Item.Reason.RANDOM if DESIGNS[study.design].draw else Item.Reason.LISTED
    for start in range(0, len(rows), bulk.ROWS_AT_ONCE):
        attempt.progress("Saving items", start, len(rows))
        chunk = [
            (word, usage, other or None, sense or None, *rest)
            for word, usage, other, sense, *rest in rows[start : start + bulk.ROWS_AT_ONCE].tolist()
        ]
        with attempt.publishing():
            bulk.insert(Item, drawing.COLUMNS, chunk, study=study, reason=reason)
    study.state, study.item_count = state, len(rows)
    study.wanted = int(rows[:, drawing.NEEDED].sum())
    study.last_position = min(study.pilot or len(rows), len(rows))
    with attempt.publishing():
        for seat, enrolment in enumerate(study.enrolments.order_by("id") if study.fixed else ()):
            share = np.count_nonzero(rows[:, drawing.SEATS] & 1 << seat)
            study.enrolments.filter(pk=enrolment.pk).update(seat=seat, share=int(share))
        study.save(update_fields=["state", "item_count", "wanted", "last_position"])
