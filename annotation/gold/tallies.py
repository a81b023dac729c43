"""The tables from which agreement is computed, before adjudication."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lscd_core import graph
from lscd_core.agreement import Ratings
from lscd_core.arrays import Floats, Ints
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.models import Item, Task


@dataclass(frozen=True)
class Tally:
    totals: Floats
    """How often each category was chosen, also on items that only one annotator had."""
    coincidences: Floats
    confusions: dict[tuple[int, int], Ints]
    shared: int
    """The items that several annotators had."""
    unanimous: int

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        counts = ratings.counts()
        shared = counts[counts.sum(axis=1) > 1]
        unanimous = int((np.count_nonzero(shared, axis=1) == 1).sum())
        totals = counts.sum(axis=0).astype(np.float64)
        return cls(totals, ratings.coincidences(), ratings.confusions(), len(shared), unanimous)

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
            sum(tally.shared for tally in tallies),
            sum(tally.unanimous for tally in tallies),
        )

    def dump(self) -> dict[str, Any]:
        return {
            "totals": self.totals.tolist(),
            "coincidences": self.coincidences.tolist(),
            "confusions": [[*couple, table.tolist()] for couple, table in self.confusions.items()],
            "items": [self.shared, self.unanimous],
        }

    @classmethod
    def load(cls, data: dict[str, Any]) -> Self:
        confusions = {(a, b): np.array(table) for a, b, table in data["confusions"]}
        totals, coincidences = np.array(data["totals"]), np.array(data["coincidences"])
        return cls(totals, coincidences, confusions, *data["items"])


def studies_of(evidence: Evidence) -> dict[int, str]:
    """The study of each item. It stands for the round of a judgment that names none."""
    if all(judgment.round or not judgment.item_id for judgment in evidence.judgments):
        return {}
    return dict(Item.objects.filter(word=evidence.word).values_list("id", "study__name"))


def tally_word(evidence: Evidence, studies: dict[int, str]) -> dict[str, Any]:
    """`pairs`: one tally, with the `judgments` per annotator and tallies for `periods` and
    `rounds`. `senses`: a tally per period. `sense_rounds`: one per round."""

    def round_of(judgment: Any) -> str:
        return judgment.round or studies.get(judgment.item_id, "")

    tallies: dict[str, Any] = {}
    if judgments := evidence.judgments_of(Task.PAIRS):
        given = Counter(judgment.annotator_id for judgment in judgments)
        tallies[Task.PAIRS] = Tally.of(evidence.graph.ratings()).dump() | {
            "judgments": sorted(given.items()),
            "zeros": sum(judgment.value == graph.CANNOT_DECIDE for judgment in judgments),
            "periods": _by_periods(evidence),
            "rounds": [
                {"round": name} | Tally.of(_pair_ratings(evidence, mine)).dump()
                for name, mine in grouped(judgments, round_of).items()
            ],
        }
    labels, senses = sense_labels(evidence)

    def by(key: str, group: Callable[[Any], Any]) -> list[dict[str, Any]]:
        return [
            {key: name, "senses": senses} | Tally.of(sense_ratings(mine, senses)).dump()
            for name, mine in grouped(labels, group).items()
        ]

    if labels:
        periods = {usage.id: usage.period_id for usage in evidence.usages}
        tallies[Task.SENSES] = by("period", lambda label: periods[label.usage_id])
        tallies["sense_rounds"] = by("round", round_of)
    return tallies


def grouped[T, K](rows: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return dict(found)


def _by_periods(evidence: Evidence) -> list[dict[str, Any]]:
    """A tally for the pairs within each period, and for those across each two."""
    ratings = evidence.graph.ratings()
    periods = np.array([usage.period_id or 0 for usage in evidence.usages])
    ends = np.sort(periods[evidence.graph.pairs[ratings.item]], axis=1)
    spans, span = np.unique(ends, axis=0, return_inverse=True)
    return [
        {"periods": ids} | Tally.of(ratings.only(span == number)).dump()
        for number, ids in enumerate(spans.tolist())
        if all(ids)
    ]


def _pair_ratings(evidence: Evidence, judgments: list[Any]) -> Ratings:
    at = evidence.index
    return graph.build(
        len(at),
        pairs=[(at[j.usage_id], at[j.other_id]) for j in judgments],
        annotators=[j.annotator_id for j in judgments],
        judgments=[j.value for j in judgments],
    ).ratings()


def sense_labels(evidence: Evidence) -> tuple[list[Any], list[tuple[int, ...]]]:
    """The labels that name senses, and their categories. Each set of senses is a category."""
    labels = [label for label in evidence.judgments_of(Task.SENSES) if _senses(label)]
    return labels, sorted(set(map(_senses, labels)))


def _senses(label: Any) -> tuple[int, ...]:
    return (label.sense_id,) if label.sense_id else ()


def sense_ratings(labels: list[Any], senses: list[tuple[int, ...]]) -> Ratings:
    number = {chosen: place for place, chosen in enumerate(senses)}
    rows = [(label.usage_id, label.annotator_id, number[_senses(label)]) for label in labels]
    usage, annotator, category = np.array(rows).T
    return Ratings(np.unique(usage, return_inverse=True)[1], annotator, category, len(senses))
