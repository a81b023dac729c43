"""One round trip of an annotator: answers go in, and the next items come out."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Item, Judgment, Lease, Study
from lscd_site.annotation.work import queue
from lscd_site.datasets.models import Word, touch
from lscd_site.errors import Refusal


@dataclass(frozen=True)
class Answer:
    key: str
    item: int
    label: int
    comment: str = ""
    seconds: float | None = None


@dataclass(frozen=True)
class Turn:
    enrolment: Enrolment
    hand: list[int]
    status: str
    """`working`; or, with an empty hand, `waiting` for others' items, `finished` or `closed`."""


class AnswerRefusal(Refusal):
    def __init__(self, reason: str, answer: Answer) -> None:
        super().__init__(reason, key=answer.key)


@transaction.atomic
def take_turn(enrolment_id: int, answers: Sequence[Answer], skips: Sequence[int]) -> Turn:
    """Store all of the answers or none, give back skipped items, and fill the hand."""
    locking = Enrolment.objects.select_related("study").select_for_update(no_key=True)
    enrolment = locking.get(pk=enrolment_id)
    study = enrolment.study
    before = study.answered, study.last_position

    words = {word for answer in answers if (word := record(enrolment, answer))}
    for word in sorted(words):  # Always in one order, so that two studies cannot deadlock.
        touch(Word.with_staged.filter(pk=word))
    if skips:
        queue.give_back(study, enrolment.leases.filter(item__in=skips, expires__isnull=False))
    if study.state != Study.State.OPEN:
        turn = Turn(enrolment, [], "closed")
    elif hand := queue.hand(enrolment):
        turn = Turn(enrolment, hand, "working")
    else:
        turn = Turn(enrolment, [], "waiting" if queue.held_by_others(enrolment) else "finished")

    enrolment.save(update_fields=["answered", "cursor"])
    if before != (study.answered, study.last_position):
        study.save(update_fields=["answered", "last_position"])
    return turn


def record(enrolment: Enrolment, answer: Answer) -> int | None:
    """Append a judgment and return its word's id; None if its key says that it is here already."""
    mine = Judgment.with_staged.filter(item=answer.item, annotator=enrolment.annotator_id)
    lease = enrolment.leases.select_related("item").filter(item=answer.item).first()
    if lease:
        item = lease.item
    elif earlier := list(mine.filter(item__study=enrolment.study).values_list("key", flat=True)):
        if answer.key in earlier:
            return None
        item = Item.objects.get(pk=answer.item)
    else:
        raise AnswerRefusal(_("Item %s was not given to you.") % answer.item, answer)

    study = enrolment.study
    try:
        fields = KINDS[study.task].parse(answer.label, item.word_id)
    except Refusal as refusal:
        raise AnswerRefusal(str(refusal), answer) from refusal
    if lease:
        _settle(enrolment, lease)
    Judgment.objects.create(
        task=study.task,
        word_id=item.word_id,
        usage_id=item.usage_id,
        other_id=item.other_id,
        item=item,
        annotator_id=enrolment.annotator_id,
        key=answer.key,
        comment=answer.comment,
        seconds=answer.seconds,
        **fields,
    )
    return item.word_id


def _settle(enrolment: Enrolment, lease: Lease) -> None:
    """Count an item's first answer by this annotator."""
    study, item = enrolment.study, lease.item
    enrolment.answered += 1
    if not lease.expires:
        Item.objects.filter(pk=item.pk).update(free=F("free") - 1)
    surplus = (item.free < 0 or not lease.expires) and (
        item.judgments.values("annotator").distinct().count() >= study.per_item
    )
    study.answered += not surplus
    lease.delete()
