"""Gold senses, their presence per period, and sense-level change, as in the BD-LSC dataset."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

MIN_INSTANCES = 5
RARE_SHARE, TOLERATED_MISS = 0.05, 0.2
"""An absence is weak if a sense with this share of the usages is missed more often than this."""
MAX_WIC_PAIRS = 1000


def majority[T: Hashable](labels: Iterable[T]) -> T | None:
    """The label that more than half of the annotators gave, if there is one."""
    counts = Counter(labels)
    return next((label for label, n in counts.items() if 2 * n > counts.total()), None)


def present[T: Hashable](counts: Mapping[T, int], *, minimum: int = MIN_INSTANCES) -> set[T] | None:
    """The senses with enough instances in a period, or None (unknown) if it has no instances."""
    return {sense for sense, n in counts.items() if n >= minimum} if any(counts.values()) else None


@dataclass(frozen=True)
class SenseChange[T: Hashable]:
    gained: frozenset[T]
    lost: frozenset[T]

    @property
    def labels(self) -> str:
        """NC (no change), SA (sense added), SR (sense removed) or SA,SR."""
        return ",".join(["SA"] * bool(self.gained) + ["SR"] * bool(self.lost)) or "NC"


def change[T: Hashable](earlier: Set[T] | None, later: Set[T] | None) -> SenseChange[T] | None:
    """The change between two periods' present senses, or None if either is unknown."""
    if earlier is None or later is None:
        return None
    return SenseChange(frozenset(later - earlier), frozenset(earlier - later))


def miss_chance(
    instances: int, *, minimum: int = MIN_INSTANCES, share: float = RARE_SHARE
) -> float:
    """The chance that a sense with this share comes fewer than `minimum` times in a sample.

    It is the binomial P(X < minimum), for instances drawn independently at random.
    """
    if instances < minimum:
        return 1.0
    odds = math.log(share / (1 - share))
    term, total = instances * math.log1p(-share), 0.0
    for found in range(minimum):
        total += math.exp(term)
        term += odds + math.log((instances - found) / (found + 1))
    return min(total, 1.0)


def too_few(instances: int, *, minimum: int = MIN_INSTANCES) -> bool:
    """Whether an absence from this many instances says little about a rare sense."""
    return miss_chance(instances, minimum=minimum) > TOLERATED_MISS


def returns(presence: Iterable[bool | None]) -> bool:
    """Whether a sense is present, later absent, and later present again."""
    known = "".join(str(int(state)) for state in presence if state is not None)
    return "0" in known.strip("0")


def wic_pairs(
    labels: Sequence[Hashable], *, limit: int = MAX_WIC_PAIRS, seed: int = 0
) -> list[tuple[int, int]]:
    """Pairs i < j of instances, drawn evenly among those with one sense and those with two.

    Each kind gets half of `limit`, or as many pairs as the scarcer kind has. Instances that allow
    only one kind give no pairs, since guessing would score 100%.
    """
    numbers: dict[Hashable, int] = {}
    sense = np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)
    order = np.argsort(sense, kind="stable")
    # Sorted by sense, an instance's later partners are two runs: its own sense, then the others.
    after, ends = np.arange(len(sense)) + 1, np.cumsum(np.bincount(sense))[sense[order]]
    runs = [(after, ends - after), (ends, len(sense) - ends)]
    size = min(limit // 2, *(int(lengths.sum()) for _, lengths in runs))
    if not size:
        return []
    random, pairs = np.random.default_rng(seed), []
    for starts, lengths in runs:
        totals = np.cumsum(lengths)
        drawn = random.choice(totals[-1], size, replace=False)
        first = np.searchsorted(totals, drawn, side="right")
        second = starts[first] + drawn - (totals - lengths)[first]
        pairs += np.sort(order[np.c_[first, second]]).tolist()
    return sorted((i, j) for i, j in pairs)
