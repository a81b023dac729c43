"""What an annotator may see. Nothing here tells a usage's period or another person's answer."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Enrolment, Item, Judgment
from lscd_site.annotation.models.judgments import TAKEN_BACK
from lscd_site.annotation.work.folding import folds
from lscd_site.datasets.spans import bare, parse_spans, segments

FIELDS = (
    *("id", "word_id", "word__lemma", "sense__key", "sense__gloss"),
    *("usage__context", "usage__target", "other__context", "other__target"),
)


def shown(enrolment: Enrolment, item_ids: Iterable[int]) -> list[dict[str, Any]]:
    """Items as the annotator sees them, in the queue's order."""
    options = cache(lambda word: [o._asdict() for o in KINDS[enrolment.study.task].options(word)])
    rows = Item.objects.filter(pk__in=item_ids).order_by("position").values_list(*FIELDS)
    items = []
    for pk, word, lemma, sense, gloss, *texts in rows:
        sides = _arranged(enrolment, pk, [side for side in (texts[:2], texts[2:]) if side[0]])
        items.append(
            {
                "id": pk,
                "lemma": bare(lemma),
                "usages": [segments(text, parse_spans(target)) for text, target in sides],
                "folds": [folds(*side) for side in sides],
                "gloss": gloss or (_("Sense %s") % sense if sense else ""),
                "options": options(word),
            }
        )
    return items


def usage_at(enrolment: Enrolment, item_id: int, side: int) -> int | None:
    """The id of the usage that the annotator saw in this place, if the item was theirs."""
    answers = Judgment.with_staged.filter(item=item_id, annotator=enrolment.annotator_id)
    if not (enrolment.leases.filter(item=item_id).exists() or answers.exists()):
        return None
    item = Item.objects.filter(pk=item_id, study=enrolment.study_id)
    ids = [pk for pk in item.values_list("usage_id", "other_id").first() or () if pk]
    return _arranged(enrolment, item_id, ids)[side] if side < len(ids) else None


def history(enrolment: Enrolment) -> Any:
    """The ids of the annotator's current judgments in the study, newest first.

    Checks and repeats are among them, or their absence would give them away.
    """
    mine = Judgment.with_staged.filter(annotator=enrolment.annotator_id)
    later = mine.filter(item=OuterRef("item"), id__gt=OuterRef("id"))
    current = mine.filter(~Exists(later), item__study=enrolment.study).exclude(value=TAKEN_BACK)
    return current.order_by("-id").values_list("id", flat=True)


def answered(enrolment: Enrolment, judgment_ids: Iterable[int]) -> list[dict[str, Any]]:
    """Items with the annotator's own answer, or without one where its sense has been retired."""
    judgments = Judgment.with_staged.filter(pk__in=list(judgment_ids)).order_by("-id")
    items = {item["id"]: item for item in shown(enrolment, [j.item_id or 0 for j in judgments])}
    kind, fates = KINDS[enrolment.study.task], Fates.of(judgments)
    for judgment in judgments:
        items[judgment.item_id]["comment"] = judgment.comment
        for now in fates.follow([judgment]):
            items[judgment.item_id] |= {"label": kind.label(now), "also": kind.also(now)}
    return [items[judgment.item_id] for judgment in judgments]


def _arranged[T](enrolment: Enrolment, item_id: int, sides: list[T]) -> list[T]:
    """A pair is stored in file order, which is often period order, so its sides are shuffled."""
    coin = f"{settings.SECRET_KEY}:{enrolment.pk}:{item_id}"
    return sides[::-1] if hashlib.sha256(coin.encode()).digest()[0] & 1 else sides
