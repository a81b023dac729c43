"""What an annotator may see. Nothing here tells a usage's period or another person's answer."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Item, Judgment
from lscd_site.datasets.spans import bare, parse_spans, segments


def shown(enrolment: Enrolment, item_ids: Iterable[int]) -> list[dict[str, Any]]:
    """Items as the annotator sees them, in the queue's order."""
    options = cache(lambda word: [o._asdict() for o in KINDS[enrolment.study.task].options(word)])
    rows = Item.objects.filter(pk__in=item_ids).order_by("position")
    texts = ("usage__context", "usage__target", "other__context", "other__target")
    items = []
    for pk, word, lemma, *sides in rows.values_list("id", "word_id", "word__lemma", *texts):
        usages = [
            segments(text, parse_spans(span)) for text, span in (sides[:2], sides[2:]) if text
        ]
        if _swapped(enrolment, pk):
            usages.reverse()
        items.append({"id": pk, "lemma": bare(lemma), "usages": usages, "options": options(word)})
    return items


def history(enrolment: Enrolment) -> Any:
    """The ids of the annotator's current judgments in the study, newest first."""
    mine = Judgment.objects.filter(annotator=enrolment.annotator_id, item__study=enrolment.study)
    later = Judgment.objects.filter(
        item=OuterRef("item"), annotator=enrolment.annotator_id, id__gt=OuterRef("id")
    )
    return mine.exclude(Exists(later)).order_by("-id").values_list("id", flat=True)


def answered(enrolment: Enrolment, judgment_ids: Iterable[int]) -> list[dict[str, Any]]:
    """Items with the annotator's own answer."""
    judgments = Judgment.objects.filter(pk__in=list(judgment_ids)).order_by("-id")
    items = {item["id"]: item for item in shown(enrolment, [j.item_id or 0 for j in judgments])}
    kind = KINDS[enrolment.study.task]
    return [items[j.item_id] | {"label": kind.label(j), "comment": j.comment} for j in judgments]


def _swapped(enrolment: Enrolment, item_id: int) -> bool:
    """A pair is stored in file order, which is often period order, so its sides are shuffled."""
    coin = f"{settings.SECRET_KEY}:{enrolment.pk}:{item_id}"
    return bool(hashlib.sha256(coin.encode()).digest()[0] & 1)
