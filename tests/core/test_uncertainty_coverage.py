"""Simulated studies with a known truth. benchmarks/coverage.py runs many more of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pytest

from lscd_core import agreement, change, graph
from lscd_core.agreement import Ratings
from lscd_core.uncertainty import intervals

SHARES = {
    "changed": ([0.7, 0.25, 0.05, 0], [0.3, 0.3, 0.1, 0.3]),
    "slight": ([0.8, 0.15, 0.05, 0], [0.65, 0.25, 0.05, 0.05]),
    "stable": ([0.6, 0.3, 0.1, 0], [0.6, 0.3, 0.1, 0]),
}


@dataclass(frozen=True)
class Study:
    """Usages have a sense and a vagueness of their own; two annotators judge each pair."""

    word: str
    usages: int
    """In each period."""
    pairs: int | None
    """Drawn at random; None gives each usage one partner in the other period."""

    def sample(self, rng):
        n = 2 * self.usages
        later = np.arange(n) >= self.usages
        sense = np.concatenate([rng.choice(4, self.usages, p=p) for p in SHARES[self.word]])
        if self.pairs is None:
            pairs = np.arange(n).reshape(2, -1).T
        elif self.pairs > 10_000:
            pairs = rng.integers(n, size=(self.pairs, 2))
        else:
            pairs = rng.permutation(np.column_stack(np.triu_indices(n, 1)))[: self.pairs]
        felt = np.where(sense[pairs[:, 0]] == sense[pairs[:, 1]], 3.6, 1.7)
        felt += rng.normal(0, 0.25, n)[pairs].sum(axis=1) + rng.normal(0, 0.3, len(pairs))
        said = np.clip(np.rint(felt + rng.normal(0, 0.5, (2, len(pairs)))), 1, 4)
        who = np.repeat([0, 1], len(pairs))
        word = graph.build(n, pairs=np.tile(pairs, (2, 1)), annotators=who, judgments=said.ravel())
        guess = np.where(rng.random((2, n)) < 0.8, sense, rng.integers(4, size=(2, n)))
        labels = Ratings(np.tile(np.arange(n), 2), np.repeat([0, 1], n), guess.ravel(), 4)
        return word, labels, sense, later

    @cached_property
    def truth(self):
        large = Study(self.word, 100_000, self.pairs and 300_000)
        word, labels, _, later = large.sample(np.random.default_rng(1))
        return {
            "ordinal α": agreement.alpha(word.ratings().coincidences(), level="ordinal"),
            "weighted κ": agreement.kappa(word.ratings().confusions()[0, 1], weights="linear"),
            "nominal α": agreement.alpha(labels.coincidences(), level="nominal"),
            "κ": agreement.kappa(labels.confusions()[0, 1]),
            "COMPARE": change.mean_weight(word.pairs, word.weights, ~later, later),
            "graded": float(change.graded(*SHARES[self.word])),
        }

    def intervals(self, rng):
        word, labels, sense, later = self.sample(rng)
        return {
            "ordinal α": intervals.alpha(word.ratings(), word.pairs, level="ordinal"),
            "weighted κ": intervals.kappa(word.ratings(), (0, 1), word.pairs, weights="linear"),
            "nominal α": intervals.alpha(labels, level="nominal"),
            "κ": intervals.kappa(labels, (0, 1)),
            "COMPARE": intervals.mean_weight(word.pairs, word.weights, ~later, later),
            "graded": intervals.graded(*(change.frequencies(sense, p) for p in (~later, later))),
        }

    def coverage(self, runs, seed):
        """For each figure, the share of intervals that hold the truth, and their mean width."""
        rng = np.random.default_rng(seed)
        found = [self.intervals(rng) for _ in range(runs)]
        return {
            name: (
                np.mean([run[name].low <= truth <= run[name].high for run in found]),
                np.nanmean([run[name].width for run in found]),
            )
            for name, truth in self.truth.items()
        }


@pytest.mark.parametrize("study", [Study("changed", 20, 400), Study("stable", 60, None)], ids=str)
def test_intervals_cover_the_truth_without_being_useless(study):
    for name, (covered, width) in study.coverage(60, seed=0).items():
        assert covered >= 0.85, name
        assert width < (0.8 if name == "COMPARE" else 0.5), name
