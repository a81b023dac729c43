"""Changes to what the queues need, other than by answering.

Call these in the transaction that changes the evidence, before its `touch`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from lscd_site.annotation.models import Annotator, Enrolment, Item, Judgment, Lease, Study
from lscd_site.annotation.work import queue
from lscd_site.annotation.work.rows import saving
from lscd_site.datasets import bulk
from lscd_site.datasets.models import Word


@transaction.atomic
def ask_again(judgments: QuerySet[Judgment]) -> int:
    """Let these answers no longer fill their items, which anyone may then get, their authors too.

    Imported and superseded judgments are ignored. Returns how many answers are wanted anew.
    """
    mine = {"item": OuterRef("item"), "annotator": OuterRef("annotator")}
    newer = Judgment.with_staged.filter(**mine, id__gt=OuterRef("id"))
    standing = judgments.filter(~Exists(newer), item__isnull=False, item__owner=None).order_by()
    authors = Enrolment.objects.filter(
        study__in=standing.values("item__study"), annotator__in=standing.values("annotator")
    )
    count = 0
    for pk in hold(authors):
        with queue.locked(pk) as enrolment:
            items = _answered_by(enrolment, standing)
            ids = list(items.values_list("id", flat=True))
            if not enrolment.annotator.left_out:
                _want(enrolment.study, items, 1)
            again = (Lease(enrolment=enrolment, item_id=item, again=True) for item in ids)
            Lease.objects.bulk_create(again)
            enrolment.answered -= len(ids)
            count += len(ids)
    return count


def add_items(study: Study, word: Word, rows: Sequence[tuple[int, int | None, int | None]]) -> None:
    """Append items, as ids of usage, other usage and sense, for any of the study's annotators."""
    with locked_study(study.pk) as target:
        numbered = [(at, *row) for at, row in enumerate(rows, target.last_position + 1)]
        wanted = {"needed": target.per_item, "free": target.per_item, "seats": -1}
        columns = ("position", "usage_id", "other_id", "sense_id")
        listed = Item.Reason.LISTED
        bulk.insert(Item, columns, numbered, study=target, word=word, reason=listed, **wanted)
        target.last_position += len(rows)
        target.item_count += len(rows)
        target.wanted += len(rows) * target.per_item


def withdraw(items: QuerySet[Item]) -> None:
    """Stop asking these items."""
    _set_withdrawn(items, True)


def restore(items: QuerySet[Item]) -> None:
    """Ask withdrawn items again, unless one of their usages is left out."""
    _set_withdrawn(items.exclude(Q(usage__excluded=True) | Q(other__excluded=True)), False)


@transaction.atomic
def set_standing(annotator: Annotator, *, paused: bool | None, left_out: bool | None) -> bool:
    """Pause an annotator or leave them out; None keeps things as they are.

    What they hold goes to others. So do the items whose answers stop counting. Returns whether
    `left_out` changed.
    """
    enrolments = hold(annotator.enrolments.all())
    row = Annotator.objects.filter(pk=annotator.pk)
    if paused is not None:
        row.update(paused=paused)
    changed = left_out is not None and bool(
        row.exclude(left_out=left_out).update(left_out=left_out)
    )
    for pk in enrolments:
        with queue.locked(pk) as enrolment:
            study = enrolment.study
            if paused or left_out:
                queue.release(study, enrolment.leases.all())
            if changed:
                _want(study, _answered_by(enrolment, Judgment.objects.all()), 1 if left_out else -1)
                study.fixed &= not left_out  # Nobody else has a seat on their items.
    annotator.refresh_from_db()
    return changed


@contextmanager
def locked_study(study_id: int) -> Iterator[Study]:
    with transaction.atomic():
        study = Study.objects.select_for_update(no_key=True).get(pk=study_id)
        with saving(study):
            yield study


def hold(enrolments: QuerySet[Enrolment]) -> list[int]:
    """Lock all the enrolments and then all their studies, so that no turn can deadlock with us."""
    rows = dict(enrolments.select_for_update(no_key=True).order_by("id").values_list("id", "study"))
    studies = Study.objects.filter(pk__in=set(rows.values())).select_for_update(no_key=True)
    list(studies.values_list("id"))
    return list(rows)


def _answered_by(enrolment: Enrolment, judgments: QuerySet[Judgment]) -> QuerySet[Item]:
    """The items that the annotator fills with one of these judgments."""
    answered = judgments.filter(annotator=enrolment.annotator_id).values("item")
    items = Item.objects.filter(pk__in=answered, study=enrolment.study, owner=None)
    return items.exclude(pk__in=enrolment.leases.values("item"))


def _want(study: Study, items: QuerySet[Item], more: int) -> None:
    before = _missing(items)
    if items.update(needed=F("needed") + more, free=F("free") + more):
        study.answered -= _missing(items) - before
        study.lap += 1


@transaction.atomic
def _set_withdrawn(items: QuerySet[Item], withdrawn: bool) -> None:
    for pk in sorted(items.order_by().values_list("study", flat=True).distinct()):
        with locked_study(pk) as study:
            own = Item.objects.filter(pk__in=items.values("pk"), study=study)
            before = _missing(own)
            if withdrawn:
                queue.release(study, Lease.objects.filter(item__in=own))
            own.update(withdrawn=withdrawn)
            study.wanted += _missing(own) - before
            study.lap += not withdrawn


def _missing(items: QuerySet[Item]) -> int:
    return items.filter(needed__gt=0, withdrawn=False).aggregate(n=Sum("needed", default=0))["n"]
