"""Drawing pairs of usages. Usages are numbered 0..n-1, and a pair has the lower one first."""

from itertools import combinations, combinations_with_replacement

import numpy as np

from lscd_core.arrays import Ints


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def within(usages: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` distinct pairs of the usages, uniformly, without listing all pairs."""
    total = pair_count(len(usages))
    chosen = rng.choice(total, min(size, total), replace=False)
    starts = np.cumsum(np.arange(len(usages)))
    second = np.searchsorted(starts, chosen, side="right")
    return _pairs(usages[chosen - starts[second - 1]], usages[second])


def across(first: Ints, second: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` distinct pairs with one usage from each group, uniformly."""
    total = len(first) * len(second)
    chosen = rng.choice(total, min(size, total), replace=False)
    a, b = np.divmod(chosen, max(len(second), 1))
    return _pairs(first[a], second[b])


def per_group(periods: list[Ints], size: int, rng: np.random.Generator) -> Ints:
    """`size` pairs within every period and across every two: EARLIER, LATER and COMPARE."""
    return _joined(
        [
            within(a, size, rng) if a is b else across(a, b, size, rng)
            for a, b in combinations_with_replacement(periods, 2)
        ]
    )


def matched(periods: list[Ints], size: int, rng: np.random.Generator) -> Ints:
    """`size` pairs across every two periods, among which no usage comes twice."""
    drawn = []
    for a, b in combinations(periods, 2):
        n = min(size, len(a), len(b))
        drawn.append(_pairs(rng.choice(a, n, replace=False), rng.choice(b, n, replace=False)))
    return _joined(drawn)


def _pairs(a: Ints, b: Ints) -> Ints:
    return np.sort(np.column_stack([a, b]), axis=1)


def _joined(parts: list[Ints]) -> Ints:
    return np.concatenate([np.empty((0, 2), dtype=np.int64), *parts])
