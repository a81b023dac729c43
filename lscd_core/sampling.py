"""Drawing pairs of usages. Usages are numbered 0..n-1, and a pair has the lower one first."""

from collections.abc import Set
from itertools import combinations, combinations_with_replacement

import numpy as np

from lscd_core.arrays import Ints

type Taken = Set[tuple[int, ...]]
"""Pairs that must not be drawn."""


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def within(usages: Ints, size: int, rng: np.random.Generator, taken: Taken = frozenset()) -> Ints:
    """Up to `size` distinct pairs of the usages, uniformly, without listing all pairs."""
    total = pair_count(len(usages))
    chosen = rng.choice(total, min(size + len(taken), total), replace=False)
    starts = np.cumsum(np.arange(len(usages)))
    second = np.searchsorted(starts, chosen, side="right")
    return _new(_pairs(usages[chosen - starts[second - 1]], usages[second]), taken)[:size]


def across(
    first: Ints, second: Ints, size: int, rng: np.random.Generator, taken: Taken = frozenset()
) -> Ints:
    """Up to `size` distinct pairs with one usage from each group, uniformly."""
    total = len(first) * len(second)
    chosen = rng.choice(total, min(size + len(taken), total), replace=False)
    a, b = np.divmod(chosen, max(len(second), 1))
    return _new(_pairs(first[a], second[b]), taken)[:size]


def per_group(
    periods: list[Ints], size: int, rng: np.random.Generator, taken: Taken = frozenset()
) -> Ints:
    """`size` pairs within every period and across every two: EARLIER, LATER and COMPARE."""
    return _joined(
        [
            within(a, size, rng, taken) if a is b else across(a, b, size, rng, taken)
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


def deal(count: int, people: int, each: int, rng: np.random.Generator) -> Ints:
    """For `count` items, a bit mask of `each` of the people.

    Any run of `people` items that starts at a multiple of it loads everyone equally, and who
    shares an item with whom changes from run to run.
    """
    seats = rng.permuted(np.tile(np.arange(people), (-(-count // people), 1)), axis=1)
    masks = np.zeros_like(seats)
    for step in range(each):
        masks |= 1 << np.roll(seats, step, axis=1)
    return masks.ravel()[:count]


def _new(pairs: Ints, taken: Taken) -> Ints:
    if not taken:
        return pairs
    return pairs[np.array([tuple(pair) not in taken for pair in pairs.tolist()], dtype=bool)]


def _pairs(a: Ints, b: Ints) -> Ints:
    return np.sort(np.column_stack([a, b]), axis=1)


def _joined(parts: list[Ints]) -> Ints:
    return np.concatenate([np.empty((0, 2), dtype=np.int64), *parts])
