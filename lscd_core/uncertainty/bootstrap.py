"""Bootstrap intervals for a function of sums over items that may share usages.

Each usage gets a random weight (Rubin 1981), and a pair the product of its usages' weights
(Owen 2007). That counts a pair's own noise three times, so the replicates are rescaled to the
dyadic-robust standard error (Aronow, Samii and Assenova 2015), with Student's t for few usages.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lscd_core.arrays import Floats, Ints

REPLICATES = 500
CONFIDENCE = 0.95
TAILS = ((1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2)
MIN_ITEMS = 3
BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% interval. The ends are nan where the data cannot give them."""

    estimate: float
    low: float = math.nan
    high: float = math.nan

    @property
    def width(self) -> float:
        return self.high - self.low


def interval(
    statistic: Callable[[Floats], float],
    tables: Floats,
    kind: Ints,
    pairs: Ints | None,
    bounds: tuple[float, float],
) -> Interval:
    """For `statistic(tables[kind].sum(axis=0))`, where item i adds `tables[kind[i]]`.

    `pairs[i]` holds item i's two usages; without `pairs` the items are independent.
    """
    from scipy.special import ndtri, stdtrit  # Slow to load, and pages need only `Interval`.

    total = np.tensordot(np.bincount(kind, minlength=len(tables)), tables, 1)
    estimate = statistic(total)
    if math.isnan(estimate) or len(kind) < MIN_ITEMS:
        return Interval(estimate)
    if pairs is None:
        kind = np.sort(kind)
        units = np.arange(len(kind))[:, None]
    else:
        units = np.sort(np.unique(pairs, return_inverse=True)[1], axis=1)
        order = np.lexsort((kind, *units.T))
        kind, units = kind[order], units[order]

    step = 1e-4
    influence = np.array([statistic(total + step * t) - estimate for t in tables])[kind] / step
    error, freedom = _standard_error(influence - influence.mean(), units)
    replicates = np.array([statistic(t) for t in _resample(tables, kind, units)])
    if not replicates.std() > 1e-9:
        # All items agree. Allow for the share of different ones that a sample could have missed.
        missed = 1 - TAILS[0] ** (1 / len(kind))
        return Interval(estimate, *(estimate + missed * (end - estimate) for end in bounds))
    shape = (np.quantile(replicates, TAILS) - np.median(replicates)) / replicates.std()
    widen = stdtrit(freedom, TAILS[1]) / ndtri(TAILS[1])
    low, high = np.clip(estimate + shape * error * widen, *bounds)
    return Interval(estimate, float(low), float(high))


def _standard_error(influence: Floats, units: Ints) -> tuple[float, float]:
    """With Satterthwaite's degrees of freedom: few, where a few units decide the figure."""
    ends = units.shape[1]
    squares = np.bincount(units.ravel(), weights=np.repeat(influence, ends)) ** 2
    own = float(influence @ influence)
    variance = max(squares.sum() - (ends - 1) * own, own)
    # The share of couples of items that overlap, which centring hides from the variance.
    overlap = ((np.bincount(units.ravel()) ** 2).sum() - (ends - 1) * len(units)) / len(units) ** 2
    freedom = 2 * squares.sum() ** 2 / max((squares**2).sum(), 1e-300)
    return math.sqrt(variance / max(1 - overlap, 0.25)), max(min(freedom, 1 / overlap - 1), 2)


def _resample(tables: Floats, kind: Ints, units: Ints) -> Floats:
    from scipy.sparse import csr_array

    rng, m = np.random.default_rng(0), len(kind)
    of_kind = csr_array((np.ones(m), (kind, np.arange(m))), shape=(len(tables), m))
    batch = max(1, BATCH_CELLS // m)
    totals = []
    for done in range(0, REPLICATES, batch):
        weight = rng.standard_exponential((units.max() + 1, min(batch, REPLICATES - done)))
        counts = of_kind @ math.prod(weight[end] for end in units.T)
        totals.append(np.tensordot((counts * m / counts.sum(axis=0)).T, tables, 1))
    return np.concatenate(totals)
