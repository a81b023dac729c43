"""Reads marks in the terms of today's inventory and usages. The stored rows stay as given."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple


class Said(NamedTuple):
    """A mark as it counts. The fields are those of `Mark`."""

    id: int
    word_id: int
    period_id: int
    sense_id: int
    annotator_id: int
    present: bool | None
    proof: list[int]
    comment: str
    decision: bool
    seen: int
    quorum: int
    needed: int | None
    among: int | None
    covers: list[int]
    annotator_name: str
    lapsed: bool = False
    """Whether it was an answer, and is open again because of an edit."""


def follow(
    marks: Iterable[Said],
    ends: Mapping[int, int | None],
    left_out: Set[int],
    sizes: Counter[tuple[int, int]],
    needed: int,
) -> list[Said]:
    """`ends` has each sense that is out of use, with the one that it was merged into, if any.

    `sizes` is the number of usages of each word and period.
    """
    parts: dict[tuple[int, int], set[int]] = defaultdict(set)
    slots = defaultdict(list)
    for mark in marks:
        if sense := ends.get(mark.sense_id, mark.sense_id):
            parts[mark.period_id, sense] |= {sense, mark.sense_id}
            if any(ends.get(part) != sense for part in mark.covers) and mark.present is not False:
                # A sense that it included is on its own again, and may own the instances.
                mark = mark._replace(present=None, proof=[], lapsed=bool(mark.present))
            elif len(mark.proof) >= needed and not mark.decision:
                mark = mark._replace(present=True)  # The project may need fewer than it did.
            elif _outdated(mark, sizes[mark.word_id, mark.period_id], needed):
                mark = mark._replace(present=None, lapsed=True)
            slots[mark.period_id, sense, None if mark.decision else mark.annotator_id].append(mark)
    followed = (
        _without(_merged(given, sense, parts[period, sense], needed), left_out, needed)
        for (period, sense, _), given in slots.items()
    )
    return sorted(followed, key=lambda mark: mark.id)


def _outdated(mark: Said, usages: int, needed: int) -> bool:
    """Whether an absence has usages that it never saw, or a presence too few instances by now.

    A presence that was short of instances from the start rests on an adjudicator's reason.
    """
    if mark.present is False:
        return mark.among is not None and mark.among < usages
    return bool(mark.present and mark.needed and mark.needed <= len(mark.proof) < needed)


def _merged(marks: list[Said], sense: int, parts: set[int], needed: int) -> Said:
    """Present if a part is. Otherwise open, since rare parts may be frequent enough together."""
    if len(parts) == 1:
        return marks[0]
    marks = [m for m in marks if not any(o.id > m.id and m.sense_id in o.covers for o in marks)]
    newest = marks[-1]
    if parts <= {newest.sense_id, *newest.covers}:
        return newest._replace(sense_id=sense)
    proof = list(dict.fromkeys(usage for mark in marks for usage in mark.proof))
    present = len(proof) >= needed or any(mark.present for mark in marks)
    return newest._replace(
        sense_id=sense,
        present=present or None,
        proof=proof,
        comment=" ".join(dict.fromkeys(mark.comment for mark in marks if mark.comment)),
        lapsed=not present and any(mark.lapsed or mark.present is False for mark in marks),
    )


def _without(mark: Said, usages: Set[int], needed: int) -> Said:
    if usages.isdisjoint(mark.proof):
        return mark
    proof = [usage for usage in mark.proof if usage not in usages]
    if mark.present and len(proof) < needed:
        return mark._replace(present=None, proof=proof, lapsed=True)
    return mark._replace(proof=proof)
