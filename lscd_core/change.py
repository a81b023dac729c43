"""Change between two periods, from a usage graph and its clusters (Schlechtweg et al. 2020)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lscd_core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Threshold:
    """A count that grows with a period's usages: clamp(round(share × usages), low, high)."""

    share: float
    low: int
    high: int

    def at(self, usages: int) -> int:
        return min(max(round(self.share * usages), self.low), self.high)


RARE = Threshold(0.01, 1, 3)
"""k: a cluster with at most this many usages counts as absent from a period."""
FREQUENT = Threshold(0.1, 3, 5)
"""n: a cluster with at least this many counts as established."""


def mean_weight(pairs: Ints, weights: Floats, first: Bools, second: Bools) -> float:
    """The mean weight of the pairs that join a usage in `first` to one in `second`.

    This is COMPARE for two periods, and EARLIER or LATER for one period given twice. It is nan
    without any such pair.
    """
    a, b = pairs.T
    chosen = weights[((first[a] & second[b]) | (first[b] & second[a])) & ~np.isnan(weights)]
    return float(chosen.mean()) if len(chosen) else np.nan


def frequencies(labels: Ints, among: Bools) -> Ints:
    """The size of every cluster among some usages, leaving out noise (−1)."""
    return np.bincount(labels[among & (labels >= 0)], minlength=int(labels.max(initial=-1)) + 1)


def graded(first: ArrayLike, second: ArrayLike) -> Floats:
    """The Jensen–Shannon distance, base 2, between frequencies along the last axis.

    It is nan where either period has no usages.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        p, q = (f / np.sum(f, axis=-1, keepdims=True) for f in map(np.asarray, (first, second)))
        middle = (p + q) / 2
        terms = sum(np.where(d == 0, 0, d * np.log2(d / middle)) for d in (p, q))
    distance = np.sqrt(np.clip(np.sum(terms, axis=-1) / 2, 0, 1))
    return np.where(np.any(first, axis=-1) & np.any(second, axis=-1), distance, np.nan)


def gained(before: Ints, after: Ints, *, k: int, n: int) -> Bools:
    """The clusters with at most k usages before and at least n after. Swap for the lost ones."""
    return (before <= k) & (after >= n)
