"""From DURel judgments to a word usage graph (Schlechtweg et al. 2021)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lscd_core.agreement import Ratings
from lscd_core.arrays import Bools, Floats, Ints, group_medians

SCALE = (1, 2, 3, 4)
CANNOT_DECIDE = 0
NOISE = -1


@dataclass(frozen=True)
class Graph:
    """The judged pairs of one word, over usages numbered 0..n-1."""

    pairs: Ints
    """(m, 2), the lower usage first, in ascending order."""
    weights: Floats
    """(m,), nan where nobody could decide."""
    noise: Bools
    """(n,)"""
    pair: Ints
    """With `annotator` and `value`: one entry for each annotator of each pair."""
    annotator: Ints
    value: Floats

    def ratings(self) -> Ratings:
        """The values that count for agreement, with scale point 1 as category 0."""
        whole = np.isin(self.value, SCALE)
        category = self.value[whole].astype(np.int64) - 1
        return Ratings(self.pair[whole], self.annotator[whole], category, len(SCALE))

    def clusterable(self, excluded: Bools | None = None) -> tuple[Ints, Ints, Floats]:
        """The usages that are not noise, and their weighted pairs as positions among them."""
        kept = ~(self.noise if excluded is None else excluded)
        edges = ~np.isnan(self.weights) & kept[self.pairs].all(axis=1)
        return np.flatnonzero(kept), (np.cumsum(kept) - 1)[self.pairs[edges]], self.weights[edges]


def unlinked(n: int, pairs: Ints) -> Bools:
    """The usages outside the largest part that the pairs connect.

    No judgment says whether they share a sense with the rest, yet they form clusters of their own.
    """
    from lscd_core.clustering.signed import components  # SciPy is slow to load.

    part = components(n, *pairs.T)
    return (part != np.bincount(part, minlength=1).argmax()) | (len(pairs) == 0)


def build(
    n: int,
    *,
    pairs: ArrayLike,
    annotators: ArrayLike,
    judgments: ArrayLike,
    decisions: Mapping[tuple[int, int], float] | None = None,
) -> Graph:
    """Aggregate judgments, one entry each, of unordered pairs of the usages 0..n-1.

    An annotator's value for a pair is the median of their non-zero judgments of it, or 0 if
    all are 0. The pair's weight is the median of the non-zero values, unless a decision replaces
    it; a decision of 0 leaves it without weight. A usage is noise when at least half of the
    values on its pairs are 0. Judgments of nan are skipped.
    """
    given = np.asarray(judgments, dtype=np.float64)
    made = ~np.isnan(given)
    given, who = given[made], np.asarray(annotators, dtype=np.int64)[made]
    codes = _codes(np.asarray(pairs, dtype=np.int64).reshape(-1, 2)[made], n)
    decisions = decisions or {}
    decided = _codes(np.array(list(decisions), dtype=np.int64).reshape(-1, 2), n)
    distinct = np.union1d(codes, decided)

    people = int(who.max(initial=0)) + 1
    cells, cell = np.unique(np.searchsorted(distinct, codes) * people + who, return_inverse=True)
    pair, annotator = np.divmod(cells, people)
    value = np.nan_to_num(_nonzero_medians(cell, given, len(cells)))

    weights = _nonzero_medians(pair, value, len(distinct))
    weights[np.searchsorted(distinct, decided)] = [w or np.nan for w in decisions.values()]

    ends = np.column_stack(np.divmod(distinct, max(n, 1)))
    total = np.bincount(ends[pair].ravel(), minlength=n)
    zeros = np.bincount(ends[pair[value == CANNOT_DECIDE]].ravel(), minlength=n)
    return Graph(ends, weights, (total > 0) & (2 * zeros >= total), pair, annotator, value)


def _codes(pairs: Ints, n: int) -> Ints:
    return pairs.min(axis=1) * n + pairs.max(axis=1)


def _nonzero_medians(group: Ints, values: Floats, size: int) -> Floats:
    decided = values != CANNOT_DECIDE
    return group_medians(group[decided], values[decided], size)
