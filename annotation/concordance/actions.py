from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from lscd_site.annotation.concordance.queries import KEY_PREFIX
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.kinds.senses import PROPOSE
from lscd_site.annotation.models import Enrolment, Judgment, Task
from lscd_site.annotation.models.judgments import TAKEN_BACK
from lscd_site.annotation.work import gates, returns
from lscd_site.annotation.work.actions import Answer, record_answers
from lscd_site.datasets.models import Word, touch
from lscd_site.errors import Refusal

MAX_ITEMS = 500
MAX_KEY = 50


@transaction.atomic
def label(
    enrolment: Enrolment,
    word: Word,
    key: str,
    items: Sequence[int],
    label: int,
    also: Sequence[int] = (),
) -> int:
    """Give all of the items one label, or none of them. Says how many were not stored before."""
    if not 0 < len(ids := sorted(set(items))) <= MAX_ITEMS:
        raise Refusal(_("Tick from 1 to %s usages first.") % MAX_ITEMS)
    if label == PROPOSE:
        raise Refusal(_("Propose a sense for one usage, on the labelling page."))
    if enrolment.study.items.filter(pk__in=ids, word=word, owner=None).count() < len(ids):
        raise Refusal(_("Some of these items are not in this concordance."))
    answers = [Answer(KEY_PREFIX + key, item, label, also=also) for item in ids]
    stored = record_answers(enrolment.pk, answers, unleased=True)
    answered = Enrolment.objects.get(pk=enrolment.pk).answered
    if (quota := enrolment.study.quota) and answered > max(quota, enrolment.answered):
        raise Refusal(_("One person may label at most %s items of this study.") % quota)
    return stored


@transaction.atomic
def undo(enrolment: Enrolment, word: Word, key: str) -> int:
    """Bring back what the annotator had said before a step, except where they changed it since.

    An item that had no answer returns to the queue. Says how many labels were undone.
    """
    gates.require(enrolment)
    returns.hold(Enrolment.objects.filter(pk=enrolment.pk))
    mine = Judgment.objects.filter(word=word, task=Task.SENSES, annotator=enrolment.annotator_id)
    step = mine.filter(key=KEY_PREFIX + key, item__study=enrolment.study)
    by_usage = defaultdict(list)
    for row in mine.filter(usage__in=step.values("usage")).order_by("id"):
        by_usage[row.usage_id].append(row)
    ids = set(step.values_list("id", flat=True))
    undone = [rows for rows in by_usage.values() if rows[-1].pk in ids]
    fates = Fates.of(row for rows in undone for row in rows)
    unanswered, appended = [], []
    for rows in undone:
        first = next(place for place, row in enumerate(rows) if row.pk in ids)
        last, before = rows[-1], rows[first - 1] if first else None
        if before and before.value == TAKEN_BACK:
            before = None
        if not before or before.item_id != last.item_id or fates.retired(before):
            unanswered.append(last.pk)
            appended.append(_copy(last, key="", value=TAKEN_BACK, sense_id=None, several=""))
        if before:
            appended.append(_copy(before))  # With its key, so that its own step can be undone next.
    returns.ask_again(Judgment.objects.filter(pk__in=unanswered))
    Judgment.objects.bulk_create(appended)
    touch(Word.objects.filter(pk=word.pk))
    return len(undone)


def _copy(row: Judgment, **changes: object) -> Judgment:
    kept = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return Judgment(**kept | {"id": None, "seconds": None} | changes)
