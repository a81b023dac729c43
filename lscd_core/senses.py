"""Gold senses, their presence per period, and sense-level change, as in the BD-LSC dataset."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass

MIN_INSTANCES = 5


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
