"""Change from any model's distances for chosen pairs of usages, as in the LSCD Benchmark.

`distances` is (m,), and `later` is (m, 2): whether each end of a pair is from the later period.
A measure is nan where a set of pairs that it needs is empty.
"""

import numpy as np

from lscd_core.arrays import Bools, Floats, Ints


def _mean(distances: Floats) -> float:
    return float(distances.mean()) if len(distances) else np.nan


def apd(distances: Floats, later: Bools) -> float:
    """The mean distance of the COMPARE pairs, those that span the periods."""
    return _mean(distances[later[:, 0] != later[:, 1]])


def diasense(distances: Floats, later: Bools) -> float:
    """APD less the mean distance of all pairs, which discounts polysemy (Beck 2020)."""
    return apd(distances, later) - _mean(distances)


def jsddot(distances: Floats, later: Bools) -> float:
    """The mean distance of all pairs less the average of the EARLIER and LATER means.

    This is the Jensen–Shannon divergence with mean distance standing in for entropy.
    """
    within = _mean(distances[~later.any(axis=1)]) + _mean(distances[later.all(axis=1)])
    return _mean(distances) - within / 2


def every_pair(n: int) -> Ints:
    """(n(n−1)/2, 2): the unordered pairs of 0..n-1, the lower first."""
    return np.column_stack(np.triu_indices(n, 1))


def random_pairs(n: int, count: int, rng: np.random.Generator) -> Ints:
    """At most `count` distinct pairs of 0..n-1, drawn without listing them all."""
    total = n * (n - 1) // 2
    if total <= count:
        return every_pair(n)
    drawn = np.sort(rng.choice(total, count, replace=False))
    starts = np.cumsum(np.arange(n - 1, 0, -1)) - np.arange(n - 1, 0, -1)
    first = np.searchsorted(starts, drawn, side="right") - 1
    return np.column_stack([first, drawn - starts[first] + first + 1])


def random_compare_pairs(n: int, m: int, count: int, rng: np.random.Generator) -> Ints:
    """At most `count` distinct pairs of one of 0..n-1 and one of n..n+m-1."""
    drawn = np.arange(n * m) if n * m <= count else np.sort(rng.choice(n * m, count, replace=False))
    return np.column_stack([drawn // m, n + drawn % m])
