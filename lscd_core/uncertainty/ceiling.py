"""The highest Spearman correlation that a model can expect with gold this noisy.

Each pair's judgments are split into two halves and the gold is made from each. The halves'
correlation, stepped up to all judgments (Spearman-Brown), is the gold's reliability, and its
square root is the correlation of the gold with a model that knows the truth.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr

from lscd_core import change
from lscd_core.arrays import Bools, Floats, Ints, group_medians
from lscd_core.clustering.correlation import cluster
from lscd_core.graph import CANNOT_DECIDE, SCALE, Graph

SPLITS = 3


@dataclass(frozen=True)
class Halves:
    """One word's figures from each half of each split."""

    weights: Floats
    """(splits, 2, pairs)"""
    step_up: float
    """How many times the error variance of a half exceeds that of the gold."""


def halves(graph: Graph, coincidences: Floats) -> Halves:
    """A pair judged once gives the other half what a second annotator would probably have said,
    drawn from the project's `coincidences`. If those are empty, every weight is nan."""
    decided = graph.value != CANNOT_DECIDE
    pair, value, m = graph.pair[decided], graph.value[decided], len(graph.pairs)
    if not len(pair) or not coincidences.any():
        return Halves(np.full((SPLITS, 2, m), np.nan), np.nan)
    counts = np.bincount(pair, minlength=m)
    once = counts[pair] == 1
    answers = coincidences + 1e-9 * np.eye(len(SCALE))
    chances = np.cumsum(answers, axis=1) / answers.sum(axis=1, keepdims=True)
    rng = np.random.default_rng([len(pair), int(pair @ value)])

    def splits() -> Iterator[list[Floats]]:
        for _ in range(SPLITS):
            position = np.argsort(np.lexsort((rng.random(len(pair)), pair)))
            side = (position + rng.integers(2, size=m)[pair]) % 2
            row = chances[np.rint(value[once]).astype(np.int64) - SCALE[0], :-1]
            second = SCALE[0] + (row < rng.random((len(row), 1))).sum(axis=1)
            weights = [group_medians(pair[side == s], value[side == s], m) for s in (0, 1)]
            for s in (0, 1):
                weights[s][pair[once & (side != s)]] = second[side[once] != s]
            yield weights

    k = counts[counts > 0]
    half_error = (_median_error(np.maximum(k // 2, 1)) + _median_error((k + 1) // 2)) / 2
    return Halves(np.array(list(splits())), half_error / _median_error(k))


def _median_error(k: Ints) -> float:
    """The summed variances, to within 3%, of medians of k standard normal values."""
    return float(np.sum(np.pi / (2 * k + np.where(k % 2, np.pi - 2, 2 * np.pi - 4))))


def compare(graph: Graph, split: Halves, first: Bools, second: Bools) -> Floats:
    """(splits, 2): COMPARE from each half."""
    return np.apply_along_axis(
        lambda weights: change.mean_weight(graph.pairs, weights, first, second), 2, split.weights
    )


def clusterings(graph: Graph, split: Halves, *, threshold: float = 2.5) -> Ints:
    """(splits, 2, usages): the clusters from each half, with -1 for noise."""
    usable = ~graph.noise[graph.pairs].any(axis=1)
    labels = [
        cluster(len(graph.noise), graph.pairs[usable], w, threshold=threshold, effort=0).labels
        for w in split.weights[..., usable].reshape(2 * SPLITS, usable.sum())
    ]
    unknown = graph.noise | np.isnan(split.step_up)
    return np.where(unknown, -1, np.array(labels)).reshape(SPLITS, 2, len(graph.noise))


def graded(labels: Ints, first: Bools, second: Bools) -> Floats:
    """(splits, 2): graded change from each of the `clusterings`."""
    return np.array(
        [
            [change.graded(*(change.frequencies(half, p) for p in (first, second))) for half in two]
            for two in labels
        ]
    )


def ceiling(figures: ArrayLike, step_ups: ArrayLike) -> float:
    """From (splits, 2, items) figures and each word's `step_up`. Items are pairs or words.

    It is nan with fewer than three items, or where a half gives them all one value.
    """
    correlations = []
    for two in np.asarray(figures, dtype=float):
        a, b = two[:, ~np.isnan(two).any(axis=0)]
        if len(a) < 3 or not np.ptp(a) or not np.ptp(b):
            return np.nan
        correlations.append(spearmanr(a, b).statistic)
    r, times = max(float(np.mean(correlations)), 0), float(np.nanmean(np.asarray(step_ups)))
    return float(np.sqrt(times * r / (1 + (times - 1) * r)))
