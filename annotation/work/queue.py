"""Hands out items. The cost of a request does not grow with the study.

Each annotator walks the queue behind a cursor. An item that comes back (skipped, or its lease ran
out) moves to the end of the queue, where every cursor meets it again. When many come back at once
they keep their places, and all cursors start a new lap. Callers work inside `locked`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from lscd_site.annotation.models import Annotator, Enrolment, Item, Judgment, Lease, Study
from lscd_site.annotation.work import probes, rows

LEASE = timedelta(minutes=30)
HAND = 12
"""The most items that one annotator holds. The hand is filled when half of it is used."""
LIVE = Q(expires__isnull=False)

# Every answer runs these, and the ORM takes several times longer to write one than to run it.
_ITEM, _LEASE = Item._meta.db_table, Lease._meta.db_table
_HELD = f"""
    SELECT item_id, expires < %s FROM {_LEASE} JOIN {_ITEM} item ON item.id = item_id
    WHERE enrolment_id = %s AND expires IS NOT NULL AND NOT offline ORDER BY position, item_id
"""
_FILL = f"UPDATE {_ITEM} SET needed = needed - 1, free = free - %s WHERE id = %s"
_END = f"DELETE FROM {_LEASE} WHERE id = %s"


@contextmanager
def locked(enrolment_id: int) -> Iterator[Enrolment]:
    """A transaction that holds an enrolment and its study, and saves what it changed in them.

    Locks are always taken in the order enrolment, study, annotator, word.
    """
    with transaction.atomic():
        enrolment = rows.get(Enrolment, enrolment_id, lock=True)
        enrolment.study = rows.get(Study, enrolment.study_id, lock=True)
        enrolment.annotator = rows.get(Annotator, enrolment.annotator_id, lock=True)
        with rows.saving(enrolment), rows.saving(enrolment.study):
            yield enrolment


def hand(enrolment: Enrolment) -> list[int]:
    """The ids of the annotator's items in order, with their leases renewed."""
    now = timezone.now()
    aging = connection.ops.adapt_datetimefield_value(now + LEASE * 0.9)
    with connection.cursor() as cursor:
        cursor.execute(_HELD, [aging, enrolment.pk])
        held = cursor.fetchall()
    if any(stale for _, stale in held):
        enrolment.leases.filter(LIVE, offline=False).update(expires=now + LEASE)
    items = [item for item, _ in held]
    if len(items) <= HAND // 2:
        items += deal(enrolment, HAND - len(items), now + LEASE)
    return items


def deal(enrolment: Enrolment, count: int, until: datetime, *, offline: bool = False) -> list[int]:
    """Lease up to `count` more items, with checks and repeats among them."""
    study = enrolment.study
    if study.quota:
        count = min(count, study.quota - enrolment.answered - enrolment.leases.filter(LIVE).count())
    if count <= 0:
        return []
    _expire(study)
    if enrolment.lap != study.lap:
        enrolment.lap, enrolment.cursor = study.lap, 0
    found = list(_ahead(enrolment).values_list("id", "position", "word_id", named=True)[:count])
    dealt, used = probes.mix(enrolment, found, count)
    exhausted = used == len(found) < count
    if exhausted or used:
        enrolment.cursor = study.last_position if exhausted else found[used - 1].position
    if dealt:
        Item.objects.filter(pk__in=[item.id for item in found[:used]]).update(free=F("free") - 1)
        Lease.objects.bulk_create(
            [
                Lease(enrolment=enrolment, item_id=pk, expires=until, offline=offline)
                for pk in dealt
            ],
            update_conflicts=True,
            update_fields=["expires", "offline"],
            unique_fields=["enrolment", "item"],
        )
    return dealt


def settle(lease: Lease, *, fills: bool) -> None:
    """End a lease whose item was answered. A lease that ran out holds no place on the item."""
    with connection.cursor() as cursor:
        if fills:
            cursor.execute(_FILL, [int(not lease.expires), lease.item_id])
        cursor.execute(_END, [lease.pk])


def give_back(study: Study, leases: Iterable[Lease]) -> None:
    """Move a few held items to the end of the queue."""
    for lease in leases:
        study.last_position += 1
        Item.objects.filter(pk=lease.item_id, owner=None).update(
            free=F("free") + 1, position=study.last_position
        )
        Lease.objects.filter(pk=lease.pk).update(expires=None)


def release(study: Study, leases: QuerySet[Lease]) -> None:
    """Put any number of held items back in their places."""
    live = leases.filter(LIVE)
    for holder in set(live.values_list("enrolment_id", flat=True)):
        items = live.filter(enrolment=holder).values("item")
        Item.objects.filter(pk__in=items, owner=None).update(free=F("free") + 1)
    study.lap += bool(live.update(expires=None))


def held_by_others(enrolment: Enrolment) -> bool:
    """Whether items that this annotator could answer may yet come back to the queue."""
    leases = Lease.objects.filter(LIVE, enrolment__study=enrolment.study, item__owner=None)
    return _open_to(enrolment, leases, "item__").exists()


def overdue(study: Study) -> QuerySet[Lease]:
    return Lease.objects.filter(enrolment__study=study, expires__lt=timezone.now())


def _expire(study: Study) -> None:
    few = overdue(study).order_by("expires", "id")[: 10 * HAND]
    if any(lease.offline for lease in few):
        release(study, overdue(study))
    else:
        give_back(study, few)


def _ahead(enrolment: Enrolment) -> QuerySet[Item]:
    study = enrolment.study
    holding = Lease.objects.filter(LIVE, enrolment=enrolment, item=OuterRef("id"))
    stretch = (enrolment.cursor + 1, study.last_position)
    free = Item.objects.filter(
        ~Exists(holding), study=study, free__gt=0, withdrawn=False, position__range=stretch
    )
    return _open_to(enrolment, free, "").order_by("position")


def _open_to(enrolment: Enrolment, found: QuerySet, path: str) -> QuerySet[Any]:
    """The rows whose item is for this annotator, who has no standing answer to it."""
    item = OuterRef(f"{path}id")
    answer = Judgment.with_staged.filter(item=item, annotator=enrolment.annotator_id)
    asked_again = Lease.objects.filter(enrolment=enrolment, item=item)
    if enrolment.study.fixed:
        seat = 0 if enrolment.seat is None else 1 << enrolment.seat
        found = found.alias(seat=F(f"{path}seats").bitand(seat)).filter(seat__gt=0)
    # PostgreSQL would run an EXISTS under an OR by reading all of the annotator's judgments.
    found = found.alias(answer=Subquery(answer.values("id")[:1]))
    return found.filter(Q(answer__isnull=True) | Exists(asked_again))
