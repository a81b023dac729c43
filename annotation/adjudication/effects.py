"""What deciding a case can do to its word's gold. It orders the queue, and is an estimate.

A decision is assumed to pick one of the answers that were given.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lscd_core.graph import NOISE
from lscd_site.annotation.adjudication.models import Effect
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.kinds.senses import named
from lscd_site.annotation.models import Subject, Task, WordGold

ALONE = -2
"""Stands for a new cluster."""

type Move = tuple[Counter[int], int, int]
"""Usages, counted by period, that go from one cluster to another."""


def estimate(
    evidence: Evidence, gold: WordGold, cases: Mapping[Subject, Sequence[Any]]
) -> dict[Subject, Effect]:
    effects = dict.fromkeys(cases, Effect.WEIGHT)
    if gold.pairs and (pairs := [subject for subject in cases if subject.task == Task.PAIRS]):
        clustering = _Clustering(evidence, gold)
        for subject in pairs:
            effects[subject] = clustering.effect(subject, {j.value for j in cases[subject]})
    senses = {s: judgments for s, judgments in cases.items() if s.task == Task.SENSES}
    return effects | _on_presence(evidence, gold, senses)


def _on_presence(
    evidence: Evidence, gold: WordGold, cases: Mapping[Subject, Sequence[Any]]
) -> dict[Subject, Effect]:
    """A sense's presence is at stake if the open cases together can take it across the minimum."""
    period = {usage.id: usage.period_id for usage in evidence.usages}
    contested = {
        subject: {(period[subject.usage_id], sense) for j in judgments for sense in named(j)}
        for subject, judgments in cases.items()
    }
    disputed = {subject.usage_id for subject in cases}
    sure = Counter((period[usage], sense) for usage, sense in gold.labels if usage not in disputed)
    maybe = Counter(cell for cells in contested.values() for cell in cells)
    minimum = evidence.word.project.min_instances
    at_stake = {cell for cell in maybe if sure[cell] < minimum <= sure[cell] + maybe[cell]}
    return {
        subject: Effect.CHANGE if cells & at_stake else Effect.SENSE
        for subject, cells in contested.items()
    }


class _Clustering:
    """Tries the moves that a pair's new weight could make worthwhile, without clustering again."""

    def __init__(self, evidence: Evidence, gold: WordGold) -> None:
        self.threshold = evidence.word.project.threshold
        self.changes = (gold.pairs or {})["changes"]
        self.cluster = dict(gold.clusters)
        self.period = {usage.id: usage.period_id or 0 for usage in evidence.usages}
        self.sizes: dict[int, Counter[int]] = defaultdict(Counter)
        for usage, cluster in self.cluster.items():
            self.sizes[cluster][self.period[usage]] += 1
        self.pull: dict[tuple[int, int], float] = {}
        """A pair's weight less the threshold, which `towards` and `between` sum by cluster."""
        self.towards: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self.between: dict[frozenset[int], float] = defaultdict(float)
        ids, graph = list(evidence.index), evidence.graph
        for (i, j), weight in zip(graph.pairs.tolist(), graph.weights.tolist(), strict=True):
            a, b = sorted((ids[i], ids[j]))
            ends = self.cluster[a], self.cluster[b]
            if not math.isnan(weight) and NOISE not in ends:
                pull = self.pull[a, b] = weight - self.threshold
                self.towards[a][ends[1]] += pull
                self.towards[b][ends[0]] += pull
                self.between[frozenset(ends)] += pull

    def effect(self, subject: Subject, values: set[int]) -> Effect:
        a, b = subject.usage_id, subject.other_id or 0
        if NOISE in (self.cluster[a], self.cluster[b]):
            return Effect.WEIGHT
        now = self.pull.get((a, b), 0)
        shifts = [(value - self.threshold if value else 0) - now for value in values]
        if self.cluster[a] == self.cluster[b]:
            moves = list(self._parting(a, b, min(shifts))) if min(shifts) < 0 else []
        else:
            moves = list(self._joining(a, b, max(shifts))) if max(shifts) > 0 else []
        if any(self._flips(change, move) for move in moves for change in self.changes):
            return Effect.CHANGE
        return Effect.SENSE if moves else Effect.WEIGHT

    def _parting(self, a: int, b: int, shift: float) -> Iterator[Move]:
        home = self.cluster[a]
        for usage in (a, b):
            pulls = {ALONE: 0.0} | self.towards[usage]
            stay = pulls.pop(home, 0) + shift
            if pulls[best := max(pulls, key=pulls.__getitem__)] > stay:
                yield Counter([self.period[usage]]), home, best

    def _joining(self, a: int, b: int, shift: float) -> Iterator[Move]:
        for usage, other in ((a, b), (b, a)):
            home, away = self.cluster[usage], self.cluster[other]
            if self.towards[usage][away] + shift > self.towards[usage][home]:
                yield Counter([self.period[usage]]), home, away
        if self.between[frozenset((home, away))] + shift > 0:
            yield self.sizes[home], home, away

    def _flips(self, change: dict[str, Any], move: Move) -> bool:
        """Whether the word would start or stop gaining a sense, or losing one."""
        moved, source, target = move
        after = self.sizes[source] - moved, self.sizes[target] + moved
        for found, absent, established in (("gained", "1", "2"), ("lost", "2", "1")):
            holds = bool(set(change[found]) - {source, target}) or any(
                sizes[change["period" + absent]] <= change["k" + absent]
                and sizes[change["period" + established]] >= change["n" + established]
                for sizes in after
            )
            if holds != bool(change[found]):
                return True
        return False
