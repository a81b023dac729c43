"""One round trip of an annotator: answers go in, and the next items come out."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Item, Judgment, Lease
from lscd_site.annotation.work import gates, queue, rows
from lscd_site.datasets.models import Word, touch
from lscd_site.errors import Refusal

BREAK_SECONDS = 120
"""Time on one item beyond this is taken for a break."""


@dataclass(frozen=True)
class Answer:
    key: str
    item: int
    label: int
    comment: str = ""
    seconds: float | None = None
    also: Sequence[int] = ()


@dataclass(frozen=True)
class Turn:
    enrolment: Enrolment
    hand: list[int]
    status: str
    """`working`, or with an empty hand one of `gates.STATUSES`."""


class AnswerRefusal(Refusal):
    def __init__(self, reason: str, answer: Answer) -> None:
        super().__init__(reason, key=answer.key)


def take_turn(enrolment_id: int, answers: Sequence[Answer], skips: Sequence[int]) -> Turn:
    """Store all of the answers or none, give back skipped items, and fill the hand."""
    with queue.locked(enrolment_id) as enrolment:
        _record_all(enrolment, answers)
        if skips:
            queue.give_back(enrolment.study, enrolment.leases.filter(queue.LIVE, item__in=skips))
        hand = [] if (status := gates.barrier(enrolment)) else queue.hand(enrolment)
        status = status or ("working" if hand else _why_idle(enrolment))
        enrolment.idle = status in ("finished", "pilot")
        if enrolment.participant and not enrolment.completed and _earned_code(enrolment, status):
            enrolment.completed, status = timezone.now(), "finished"
            queue.release(enrolment.study, enrolment.leases.all())
    return Turn(enrolment, hand, status)


def record_answers(enrolment_id: int, answers: Sequence[Answer], *, unleased: bool = False) -> int:
    """Store all of the answers or none, and say how many were new. Nothing is handed out.

    With `unleased`, the annotator chose the items, so any of the study's may be answered.
    """
    with queue.locked(enrolment_id) as enrolment:
        if unleased:
            gates.require(enrolment)
            _offer(enrolment, [answer.item for answer in answers])
        return _record_all(enrolment, answers)


def _offer(enrolment: Enrolment, item_ids: list[int]) -> None:
    study = enrolment.study
    if enrolment.participant:
        raise Refusal(_("Crowd workers answer the items that they are given."))
    mine = Judgment.with_staged.filter(item__in=item_ids, annotator=enrolment.annotator_id)
    items = study.items.filter(pk__in=item_ids, owner=None, position__lte=study.last_position)
    new = items.exclude(pk__in=mine.values("item")).values_list("id", flat=True)
    leases = [Lease(enrolment=enrolment, item_id=item) for item in new]
    Lease.objects.bulk_create(leases, ignore_conflicts=True)


def _earned_code(enrolment: Enrolment, status: str) -> bool:
    """A crowd worker cannot wait for more, and is not to blame if the study ends early."""
    worked = bool(enrolment.answered or enrolment.passed)
    return enrolment.idle or (worked and status in ("waiting", "closed"))


def _why_idle(enrolment: Enrolment) -> str:
    study = enrolment.study
    if study.quota and enrolment.answered >= study.quota:
        return "finished"
    if queue.held_by_others(enrolment):
        return "waiting"
    return "pilot" if study.piloting else "finished"


def _record_all(enrolment: Enrolment, answers: Sequence[Answer]) -> int:
    stored = [judgment for answer in answers if (judgment := _record(enrolment, answer))]
    # Always in one order, so that two studies cannot deadlock.
    for word in sorted({judgment.word_id for judgment in stored if judgment.counts}):
        touch(Word.with_staged.filter(pk=word))
    return len(stored)


def _record(enrolment: Enrolment, answer: Answer) -> Judgment | None:
    """Append a judgment, unless its key says that it is here already."""
    study = enrolment.study
    if lease := rows.fetch(Lease, enrolment_id=enrolment.pk, item_id=answer.item):
        lease.item = rows.get(Item, answer.item)
    earlier = []
    if not lease or lease.again:
        mine = Judgment.with_staged.filter(item=answer.item, annotator=enrolment.annotator_id)
        earlier = list(mine.values_list("key", flat=True))
    item = lease.item if lease else earlier and study.items.filter(pk=answer.item).first()
    if not isinstance(item, Item):
        raise AnswerRefusal(_("Item %s was not given to you.") % answer.item, answer)
    if answer.key in earlier:
        return None
    try:
        fields = KINDS[study.task].parse(answer.label, item.word_id, answer.also, answer.comment)
    except Refusal as refusal:
        raise AnswerRefusal(str(refusal), answer) from refusal
    if lease:
        _settle(enrolment, lease, answer.seconds)
    return Judgment.with_staged.create(
        task=study.task,
        item=item,
        counts=item.owner_id is None,
        annotator_id=enrolment.annotator_id,
        round=str(study.round) if study.round > 1 else "",
        key=answer.key,
        comment=answer.comment,
        seconds=answer.seconds,
        **item.about | fields,
    )


def _settle(enrolment: Enrolment, lease: Lease, seconds: float | None) -> None:
    """Count an item's first answer by this annotator."""
    item = lease.item
    enrolment.answered += 1
    if seconds is not None:
        enrolment.timed += 1
        enrolment.seconds += min(seconds, BREAK_SECONDS)
    enrolment.probed += bool(item.owner_id)
    fills = not (item.owner_id or enrolment.annotator.left_out)
    enrolment.study.answered += fills and item.needed > 0 and not item.withdrawn
    queue.settle(lease, fills=fills)
