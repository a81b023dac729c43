"""Hands out items. The cost of a request does not grow with the study.

Each annotator walks the queue once, behind a cursor. An item that comes back (skipped, or its
lease ran out) moves to the end of the queue, where every cursor meets it again. Callers hold the
study's lock, and save the study and the enrolment afterwards.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from lscd_site.annotation.models import Enrolment, Item, Judgment, Lease, Study

LEASE = timedelta(minutes=30)
HAND = 12
"""The most items that one annotator holds. The hand is filled when half of it is used."""


def hand(enrolment: Enrolment) -> list[int]:
    """The ids of the annotator's items in order, with their leases renewed."""
    now = timezone.now()
    held = list(enrolment.leases.filter(expires__isnull=False).values_list("expires", "item_id"))
    if any(expires and expires < now + LEASE * 0.9 for expires, _ in held):
        enrolment.leases.filter(expires__isnull=False).update(expires=now + LEASE)
    items = [item for _, item in held]
    if len(items) <= HAND // 2:
        items += _lease(enrolment, HAND - len(items))
    return items


def give_back(study: Study, leases: Iterable[Lease]) -> None:
    for lease in leases:
        study.last_position += 1
        Item.objects.filter(pk=lease.item_id).update(
            free=F("free") + 1, position=study.last_position
        )
        Lease.objects.filter(pk=lease.pk).update(expires=None)


def held_by_others(enrolment: Enrolment) -> bool:
    """Whether items that this annotator could answer may yet come back to the queue."""
    leases = Lease.objects.filter(enrolment__study=enrolment.study, expires__isnull=False)
    return leases.exclude(Exists(_answer(enrolment, "item_id"))).exists()


def _lease(enrolment: Enrolment, count: int) -> list[int]:
    study, now = enrolment.study, timezone.now()
    give_back(study, Lease.objects.filter(enrolment__study=study, expires__lt=now).order_by("id"))
    holding = enrolment.leases.filter(item=OuterRef("pk"), expires__isnull=False)
    free = study.items.filter(free__gt=0, position__gt=enrolment.cursor).order_by("position")
    new = free.exclude(Exists(_answer(enrolment, "pk"))).exclude(Exists(holding))
    found = dict(new.values_list("id", "position")[:count])
    enrolment.cursor = max(found.values()) if len(found) == count else study.last_position
    if found:
        Item.objects.filter(pk__in=found).update(free=F("free") - 1)
        Lease.objects.bulk_create(
            [Lease(enrolment=enrolment, item_id=item, expires=now + LEASE) for item in found],
            update_conflicts=True,
            update_fields=["expires"],
            unique_fields=["enrolment", "item"],
        )
    return list(found)


def _answer(enrolment: Enrolment, item: str) -> QuerySet[Judgment]:
    return Judgment.with_staged.filter(item=OuterRef(item), annotator=enrolment.annotator_id)
