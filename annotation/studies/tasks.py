from collections import defaultdict
from itertools import batched
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Item, Study
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets import bulk
from lscd_site.datasets.models import Word
from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt

COLUMNS = ("position", "usage_id", "other_id")


def _link(job: Job, slug: str) -> str:
    return reverse("study", args=[slug, job.payload["study"]])


@job("study", _("Preparing a study"), link=_link)
def draw_items(attempt: Attempt, study: int) -> dict[str, Any]:
    """Words come in a seeded order, and each word's items together, shuffled."""
    target = Study.objects.get(pk=study)
    rng = np.random.default_rng(target.seed)
    words = sorted(target.words.all(), key=lambda word: word.lemma)
    rng.shuffle(words)
    written, position = target.items.count(), 0  # An earlier attempt drew the same ones.
    for done, word in enumerate(words):
        rows = [(position + n, *row) for n, row in enumerate(_draw(target, word, rng), 1)]
        for chunk in batched(rows[max(written - position, 0) :], bulk.ROWS_AT_ONCE, strict=False):
            attempt.progress("Drawing items", done, len(words))
            with attempt.publishing():
                columns = COLUMNS[: len(chunk[0])]
                bulk.insert(Item, columns, chunk, study=target, word=word, free=target.per_item)
        position += len(rows)
    with attempt.publishing():
        Study.objects.filter(pk=study, state=Study.State.PREPARING).update(
            state=Study.State.OPEN, item_count=position, last_position=position
        )
    return {"summary": [f"The study is open, with {position:,} items."]}


def _draw(study: Study, word: Word, rng: np.random.Generator) -> list[list[int]]:
    periods = defaultdict(list)
    for _identifier, pk, period in sorted(word.usages.values_list("identifier", "id", "period_id")):
        periods[period].append(pk)
    if not periods:
        return []
    groups = [np.array(usages) for usages in periods.values()]
    return rng.permutation(DESIGNS[study.design].draw(groups, study.size or 0, rng)).tolist()
