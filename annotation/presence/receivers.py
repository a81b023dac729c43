"""Marks follow merged senses and usages that are left out, by newer rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.dispatch import receiver

from lscd_site.annotation.inventory.signals import withdrawn
from lscd_site.annotation.presence.actions import without
from lscd_site.annotation.presence.cells import cells_of
from lscd_site.annotation.presence.models import Mark
from lscd_site.datasets.models import Sense, Usage
from lscd_site.datasets.models.usages import exclusion_changed


@receiver(withdrawn)
def follow_merge(*, senses: Sequence[Sense], into: Sense | None, **_: Any) -> None:
    """A merged sense is present if a part is. Otherwise it is open again, and not absent, since
    parts with too few instances each may have enough together.

    Marks on a sense that is split or retired just stop counting, and new senses are unmarked.
    """
    if not into:
        return
    project, parts = into.word.project, sorted({into.pk, *(sense.pk for sense in senses)})
    cells = cells_of(Mark.current(project).filter(sense__in=parts))
    for period in {period for period, _sense in cells}:
        old, given = [cells[period, part] for part in parts], defaultdict(list)
        for mark in (mark for cell in old for mark in cell.marks):
            given[mark.annotator_id].append(mark)
        for marks in given.values():
            proof = _proof(marks)
            present = len(proof) >= project.min_instances or any(mark.present for mark in marks)
            _follow(marks, sense_id=into.pk, present=present or None, proof=proof)
        if decisions := [cell.decision for cell in old if cell.decision]:
            found = [cell for cell in old if cell.decided and cell.present]
            # A decision that waited for another look still does.
            seen = Mark.objects.latest("id").pk if any(not cell.waiting for cell in found) else 0
            changes = {"present": bool(found) or None, "proof": _proof(decisions), "seen": seen}
            _follow([cell.decision for cell in found] or decisions, sense_id=into.pk, **changes)


@receiver(exclusion_changed)
def forget_left_out(*, usage: Usage, **_: Any) -> None:
    project = usage.word.project
    if usage.excluded:
        for mark in list(Mark.current(project).filter(word=usage.word, period=usage.period_id)):
            if usage.pk in mark.proof:
                present, proof = without(mark, usage.pk, project.min_instances)
                _follow([mark], present=present, proof=proof)


def _proof(marks: Iterable[Mark]) -> list[int]:
    return list(dict.fromkeys(usage for mark in marks for usage in mark.proof))


def _follow(marks: list[Mark], **changes: Any) -> None:
    newest = max(marks, key=lambda mark: mark.pk)
    kept = ("word_id", "period_id", "sense_id", "annotator_id", "decision", "seen", "quorum")
    comment = " ".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))
    Mark.objects.create(comment=comment, **{n: getattr(newest, n) for n in kept} | changes)
