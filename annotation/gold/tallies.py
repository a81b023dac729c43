"""The tables from which agreement is computed, before adjudication."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from lscd_core import graph
from lscd_core.agreement import Ratings
from lscd_core.arrays import Floats, Ints
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.kinds.senses import answer
from lscd_site.annotation.models import Item, Task

SCALED = (Task.PAIRS, Task.RATINGS)
"""The tasks that are answered on the scale from 1 to 4."""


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
    """For each scaled task one tally, with the `judgments` per annotator and tallies for `periods`
    and `rounds`. `senses`: a tally per period. `sense_rounds`: one per round."""
    periods = {usage.id: usage.period_id or 0 for usage in evidence.usages}

    def round_of(judgment: Any) -> str:
        return judgment.round or studies.get(judgment.item_id, "")

    def periods_of(judgment: Any) -> tuple[int, ...]:
        a, b = periods[judgment.usage_id], periods[judgment.other_id or judgment.usage_id]
        return (a,) if a == b else (min(a, b), max(a, b))

    def parts(rows: list[Any], key: str, group: Callable, rate: Callable) -> list[dict[str, Any]]:
        return [
            {key: name} | Tally.of(rate(mine)).dump() for name, mine in grouped(rows, group).items()
        ]

    tallies: dict[str, Any] = {}
    for task in SCALED:
        if judgments := evidence.judgments_of(task):
            tallies[task] = Tally.of(_scale_ratings(judgments)).dump() | {
                "judgments": sorted(Counter(j.annotator_id for j in judgments).items()),
                "zeros": sum(j.value == graph.CANNOT_DECIDE for j in judgments),
                "periods": parts(judgments, "periods", periods_of, _scale_ratings),
                "rounds": parts(judgments, "round", round_of, _scale_ratings),
            }
    labels, answers = sense_labels(evidence)
    if labels:
        rate = partial(sense_ratings, answers=answers)
        tallies[Task.SENSES] = parts(labels, "period", lambda j: periods[j.usage_id] or None, rate)
        tallies["sense_rounds"] = parts(labels, "round", round_of, rate)
        tallies["answers"] = answers
    return tallies


def grouped[T, K](rows: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found = defaultdict(list)
    for row in rows:
        found[key(row)].append(row)
    return dict(found)


def _scale_ratings(judgments: list[Any]) -> Ratings:
    """A rating is taken as a pair of a usage and a sense."""
    ids = [(j.usage_id, j.other_id or -j.sense_id) for j in judgments]
    distinct, pairs = np.unique(ids, return_inverse=True)
    annotators, values = zip(*((j.annotator_id, j.value) for j in judgments), strict=True)
    return graph.build(
        len(distinct), pairs=pairs, annotators=annotators, judgments=values
    ).ratings()


def sense_labels(evidence: Evidence) -> tuple[list[Any], list[tuple[int, ...]]]:
    """The labels other than “cannot decide”, and their categories: one for each set of senses."""
    labels = [label for label in evidence.judgments_of(Task.SENSES) if label.value]
    return labels, sorted(set(map(answer, labels)))


def sense_ratings(labels: list[Any], answers: list[tuple[int, ...]]) -> Ratings:
    number = {chosen: place for place, chosen in enumerate(answers)}
    rows = [(label.usage_id, label.annotator_id, number[answer(label)]) for label in labels]
    usage, annotator, category = np.array(rows).T
    return Ratings(np.unique(usage, return_inverse=True)[1], annotator, category, len(answers))
