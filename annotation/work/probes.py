"""Slips attention checks and repeats in among an annotator's items."""

import hmac
import random
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef

from lscd_site.annotation.models import Enrolment, Item, Judgment
from lscd_site.annotation.models.studies import Question

REMEMBERED = 60
GAP = 15
"""At least this many items lie between an item and its repeat."""


def mix(enrolment: Enrolment, found: Sequence[Any], count: int) -> tuple[list[int], int]:
    """Up to `count` item ids to deal, and how many of the found items are among them."""
    dealt: list[int] = []
    used = 0
    while len(dealt) < count and used < len(found):
        if probe := _probe(enrolment, found[used]):
            dealt.append(probe.pk)
        else:
            dealt.append(found[used].id)
            used += 1
            if enrolment.study.repeat_every:
                enrolment.recent = [*enrolment.recent[-REMEMBERED:], dealt[-1]]
        enrolment.dealt += 1
    return dealt, used


def _probe(enrolment: Enrolment, neighbour: Any) -> Item | None:
    study = enrolment.study
    checking = _slot(enrolment, study.check_every, "check", enrolment.dealt)
    # A repeat that falls on a check's slot is passed over.
    if checking and (item := _check(enrolment, neighbour)):
        return item
    if _slot(enrolment, study.repeat_every, "repeat", enrolment.dealt):
        return _repeat(enrolment, neighbour)
    return None


def _slot(enrolment: Enrolment, every: int | None, salt: str, number: int) -> bool:
    """True for one unpredictable number in each run of `every`."""
    if not every:
        return False
    run, place = divmod(number, every)
    coin = f"{salt}:{enrolment.pk}:{run}".encode()
    return (
        place == int.from_bytes(hmac.digest(settings.SECRET_KEY.encode(), coin, "sha256")) % every
    )


def _check(enrolment: Enrolment, neighbour: Any) -> Item | None:
    asked = enrolment.probes.filter(known__isnull=False).values("known")
    unseen = enrolment.study.checks.exclude(pk__in=asked).filter(usage__excluded=False)
    if check := _nearest(list(unseen.exclude(other__excluded=True)), neighbour):
        return _own(enrolment, check, neighbour, reason=Item.Reason.CHECK, known=check)
    return None


def _repeat(enrolment: Enrolment, neighbour: Any) -> Item | None:
    answer = Judgment.objects.filter(item=OuterRef("pk"), annotator=enrolment.annotator_id)
    earlier = Item.objects.filter(Exists(answer), pk__in=enrolment.recent[:-GAP], withdrawn=False)
    if item := _nearest(list(earlier), neighbour):
        enrolment.recent = [pk for pk in enrolment.recent if pk != item.pk]
        return _own(enrolment, item, neighbour, reason=Item.Reason.REPEAT, original=item.pk)
    return None


def _nearest[Q: Question](questions: list[Q], neighbour: Any) -> Q | None:
    """One about the word at hand if there is one, since another word would stand out."""
    choice = [each for each in questions if each.word_id == neighbour.word_id] or questions
    return random.choice(choice) if choice else None


def _own(enrolment: Enrolment, question: Question, neighbour: Any, **fields: Any) -> Item:
    return enrolment.probes.create(
        study=enrolment.study, position=neighbour.position, **question.about, **fields
    )
