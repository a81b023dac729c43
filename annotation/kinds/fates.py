"""Reads labels in the terms of today's inventory. The stored rows stay as they were given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

from lscd_site.annotation.kinds.senses import named, naming
from lscd_site.annotation.models import Task
from lscd_site.datasets.models import Sense


@dataclass(frozen=True)
class Fates:
    ends: dict[int, Sense]
    """For each sense that is not in use, the sense in which its merges end; perhaps itself."""

    @classmethod
    def of(cls, rows: Iterable[Any]) -> Self:
        """What became of the senses that these judgments or decisions name."""
        ids = {sense for row in rows if row.sense_id or row.several for sense in named(row)}
        if not ids:
            return cls({})
        words = Sense.with_staged.filter(pk__in=ids).values("word")
        return cls.among(
            Sense.with_staged.filter(word__in=words).only("state", "successor", "seen")
        )

    @classmethod
    def among(cls, senses: Iterable[Sense]) -> Self:
        """From all the senses that one or more words ever had."""
        known, ends = {sense.pk: sense for sense in senses}, {}
        for pk, end in known.items():
            if end.state != Sense.State.IN_USE:
                while end.successor_id:
                    end = known[end.successor_id]
                ends[pk] = end
        return cls(ends)

    def retired(self, row: Any) -> list[Sense]:
        """The retired senses for which a row has lapsed, if it has."""
        ends = (self.ends[sense] for sense in named(row) if sense in self.ends)
        return [end for end in ends if end.state == Sense.State.RETIRED]

    def follow(self, rows: Sequence[Any]) -> list[Any]:
        """Rows with merged senses replaced, and without those that have lapsed.

        A proposal reads as none of these until it is accepted.
        """
        if not self.ends:
            return list(rows)
        outrated = self._outrated(rows)
        followed = []
        for row in rows:
            senses = named(row)
            if self.ends.keys().isdisjoint(senses):
                followed.append(row)
            elif self.retired(row):
                continue
            elif row.task == Task.RATINGS:
                followed.append(_with(row, {"sense_id": self.ends[row.sense_id].pk}))
            else:
                followed.append(_with(row, naming(filter(None, map(self._in_use, senses)))))
        return [row for row in followed if row.id not in outrated]

    def reopened(self, judgments: Sequence[Any], decisions: Sequence[Any]) -> frozenset[int]:
        """The usages with a lapsed label, and with no label or decision that replaces it."""
        if not self.ends:
            return frozenset()
        lapsed: dict[int, int] = defaultdict(int)
        latest: dict[int, int] = {}
        for row in (row for row in judgments if row.task == Task.SENSES):
            if retired := self.retired(row):
                lapsed[row.usage_id] = max(lapsed[row.usage_id], *(s.seen for s in retired))
            else:
                latest[row.usage_id] = row.id
        for row in (row for row in decisions if row.task == Task.SENSES):
            if retired := self.retired(row):
                lapsed[row.usage_id] = max(lapsed[row.usage_id], *(s.seen for s in retired))
            else:
                lapsed.pop(row.usage_id, None)
        return frozenset(usage for usage, seen in lapsed.items() if latest.get(usage, 0) <= seen)

    def _in_use(self, sense: int) -> int | None:
        if end := self.ends.get(sense):
            return end.pk if end.state == Sense.State.IN_USE else None
        return sense

    def _outrated(self, rows: Sequence[Any]) -> set[int]:
        """A usage fits a merged sense as well as it fits the best of its parts."""
        parts = defaultdict(list)
        for row in (row for row in rows if row.task == Task.RATINGS):
            parts[row.annotator_id, row.usage_id, self._in_use(row.sense_id)].append(row)
        outrated = set()
        for ratings in parts.values():
            best = max(ratings, key=lambda rating: rating.value).sense_id
            outrated |= {rating.id for rating in ratings if rating.sense_id != best}
        return outrated


def _with(row: Any, fields: dict[str, Any]) -> Any:
    if isinstance(row, tuple):
        return row._replace(**fields)  # type: ignore[attr-defined]
    row = copy(row)
    for name, value in fields.items():
        setattr(row, name, value)
    return row
