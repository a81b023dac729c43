"""95% intervals for agreement and change. The same data always give the same interval."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lscd_core import agreement, change
from lscd_core.agreement import Ratings
from lscd_core.arrays import Bools, Floats, Ints
from lscd_core.graph import SCALE
from lscd_core.uncertainty.bootstrap import TAILS, Interval, interval

AGREEMENT_BOUNDS = (-1.0, 1.0)
DRAWS = 2_000
UNSEEN = 0.5


def alpha(
    ratings: Ratings, pairs: Ints | None = None, *, level: Literal["ordinal", "nominal"]
) -> Interval:
    """Krippendorff's α. Give `Graph.pairs` where items are pairs, and none for sense labels."""
    counts = ratings.counts()
    shared = np.flatnonzero(counts.sum(axis=1) > 1)
    patterns, kind = np.unique(counts[shared], axis=0, return_inverse=True)
    tables = np.zeros((len(patterns), ratings.k, ratings.k))
    for table, pattern in zip(tables, patterns, strict=True):
        chosen = np.repeat(np.arange(ratings.k), pattern)
        one_item = Ratings(np.zeros_like(chosen), np.arange(len(chosen)), chosen, ratings.k)
        table += one_item.coincidences()
    statistic = partial(agreement.alpha, level=level)
    ends = None if pairs is None else pairs[shared]
    return interval(statistic, tables, kind, ends, AGREEMENT_BOUNDS)


def kappa(
    ratings: Ratings,
    annotators: tuple[int, int],
    pairs: Ints | None = None,
    *,
    weights: Literal["linear", "quadratic"] | None = None,
) -> Interval:
    """Cohen's κ between two annotators; `pairs` as for `alpha`."""
    a, b = (ratings.annotator == who for who in annotators)
    shared, in_a, in_b = np.intersect1d(ratings.item[a], ratings.item[b], return_indices=True)
    cell = ratings.category[a][in_a] * ratings.k + ratings.category[b][in_b]
    cells, kind = np.unique(cell, return_inverse=True)
    tables = (cells[:, None] == np.arange(ratings.k**2)).reshape(-1, ratings.k, ratings.k)
    statistic: Callable[..., float] = partial(agreement.kappa, weights=weights)
    ends = None if pairs is None else pairs[shared]
    return interval(statistic, tables.astype(float), kind, ends, AGREEMENT_BOUNDS)


def over_words(tables: ArrayLike, statistic: Callable[..., float]) -> Interval:
    """A project's agreement, from one array for each word, such as its coincidence matrix.

    Words are resampled whole, so the interval speaks of other words like these.
    """
    given = np.asarray(tables, dtype=float)
    if not len(given):
        return Interval(np.nan)
    used = given[given.reshape(len(given), -1).any(axis=1)]
    distinct, kind = np.unique(used, axis=0, return_inverse=True)
    return interval(statistic, distinct, kind, None, AGREEMENT_BOUNDS)


def mean_weight(pairs: Ints, weights: Floats, first: Bools, second: Bools) -> Interval:
    """COMPARE, EARLIER or LATER, with the arguments of `change.mean_weight`."""
    a, b = pairs.T
    chosen = ((first[a] & second[b]) | (first[b] & second[a])) & ~np.isnan(weights)
    values, kind = np.unique(weights[chosen], return_inverse=True)
    tables = np.column_stack([values, np.ones(len(values))])
    return interval(_mean, tables, kind, pairs[chosen], (SCALE[0], SCALE[-1]))


def _mean(total: Floats) -> float:
    return float(total[0] / total[1]) if total[1] else np.nan


def graded(first: ArrayLike, second: ArrayLike) -> Interval:
    """Graded change from the periods' cluster frequencies, with the clusters held fixed.

    Samples differ even where periods do not, so the estimate runs high and plain percentiles
    never reach 0. The low end takes that bias off. The high end allows for a sense in each
    period that the sample missed.
    """
    counts = np.array([first, second], dtype=np.int64)
    counts = counts[:, counts.any(axis=0)]
    counts = counts[:, np.lexsort(counts)]
    estimate = float(change.graded(*counts))
    if np.isnan(estimate):
        return Interval(estimate)
    rng, sizes = np.random.default_rng(0), counts.sum(axis=1)
    draws = min(DRAWS, max(200, 200_000 // counts.shape[1]))

    def redrawn(shares: Floats) -> Floats:
        return change.graded(*rng.multinomial(sizes, shares, (draws, 2)).swapaxes(0, 1))

    seen = counts + UNSEEN / counts.shape[1]
    shape = np.hstack([seen, UNSEEN * np.eye(2)])
    posterior = change.graded(*rng.standard_gamma(shape, (draws, *shape.shape)).swapaxes(0, 1))
    low, high = np.quantile(posterior, TAILS)
    unchanged = redrawn(counts.sum(axis=0) / sizes.sum())
    if estimate <= np.quantile(unchanged, TAILS[1]) + 1e-9:
        low = 0.0
    else:
        # The squared distance is a divergence, whose bias is close to a constant.
        squares = redrawn(counts / sizes[:, None]) ** 2
        bias = max(squares.mean() - estimate**2, np.mean(unchanged**2) * (1 - estimate**2) / 2)
        low = np.sqrt(max(min(low**2, np.quantile(squares, TAILS[0])) - bias, 0))
    return Interval(estimate, min(float(low), estimate), max(float(high), estimate))
