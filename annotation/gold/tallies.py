"""The tables from which agreement is computed, before adjudication."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lscd_core.agreement import Ratings
from lscd_core.arrays import Floats, Ints
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.models import Task


@dataclass(frozen=True)
class Tally:
    totals: Floats
    """How often each category was chosen, also on items that only one annotator had."""
    coincidences: Floats
    confusions: dict[tuple[int, int], Ints]

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        totals = ratings.counts().sum(axis=0).astype(np.float64)
        return cls(totals, ratings.coincidences(), ratings.confusions())

    @classmethod
    def total(cls, tallies: list[Self]) -> Self:
        """The sum of one or more tallies over the same categories."""
        confusions: dict[tuple[int, int], Any] = defaultdict(int)
        for tally in tallies:
            for couple, table in tally.confusions.items():
                confusions[couple] += table
        return cls(
            np.sum([tally.totals for tally in tallies], axis=0),
            np.sum([tally.coincidences for tally in tallies], axis=0),
            dict(confusions),
        )

    def dump(self) -> dict[str, Any]:
        return {
            "totals": self.totals.tolist(),
            "coincidences": self.coincidences.tolist(),
            "confusions": [[*couple, table.tolist()] for couple, table in self.confusions.items()],
        }

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        confusions = {(a, b): np.array(table) for a, b, table in data["confusions"]}
        return cls(np.array(data["totals"]), np.array(data["coincidences"]), confusions)


def tally_word(evidence: Evidence) -> dict[str, Any]:
    """`pairs`: one tally, with the `judgments` per annotator. `senses`: a tally per period."""
    tallies: dict[str, Any] = {}
    if judgments := evidence.judgments_of(Task.PAIRS):
        given = Counter(judgment.annotator_id for judgment in judgments)
        tallies[Task.PAIRS] = Tally.of(evidence.graph.ratings()).dump() | {
            "judgments": sorted(given.items())
        }
    if labels := [label for label in evidence.judgments_of(Task.SENSES) if label.sense_id]:
        senses = {pk: i for i, pk in enumerate(sorted({label.sense_id for label in labels}))}
        rows = defaultdict(list)
        for label in labels:
            position = evidence.index[label.usage_id]
            period = evidence.usages[position].period_id
            rows[period].append((position, label.annotator_id, senses[label.sense_id]))
        tallies[Task.SENSES] = [
            {"period": period, "senses": list(senses)}
            | Tally.of(_ratings(mine, len(senses))).dump()
            for period, mine in rows.items()
        ]
    return tallies


def _ratings(rows: Iterable[tuple[int, int, int]], k: int) -> Ratings:
    item, annotator, category = np.array(rows).T
    return Ratings(item, annotator, category, k)
