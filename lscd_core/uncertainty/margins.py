"""How many usages would have to be labelled otherwise for a yes-or-no finding to flip."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from lscd_core.arrays import Ints
from lscd_core.change import gained
from lscd_core.senses import MIN_INSTANCES


@dataclass(frozen=True)
class ChangeMargins:
    gain: Ints
    """For each cluster: to stop being gained if it is, or else to become so."""
    loss: Ints
    binary: int
    """At least this many for the word's change label."""


def change(first: Ints, second: Ints, *, k: tuple[int, int], n: tuple[int, int]) -> ChangeMargins:
    """From the periods' cluster frequencies; k and n hold each period's threshold."""
    directions = (first, second, k[0], n[1]), (second, first, k[1], n[0])
    holds, margins = [], []
    for before, after, rare, frequent in directions:
        holds.append(gained(before, after, k=rare, n=frequent))
        to_break = np.minimum(rare - before, after - frequent) + 1
        to_make = np.maximum(before - rare, 0) + np.maximum(frequent - after, 0)
        margins.append(np.where(holds[-1], to_break, to_make))
    found = np.array(margins)[np.array(holds)]
    # With no change, n usages forming a cluster of their own would always make one.
    binary = found.max() if len(found) else np.min(margins, initial=min(n))
    return ChangeMargins(margins[0], margins[1], int(binary))


def presence[T: Hashable](counts: Mapping[T, int], *, minimum: int = MIN_INSTANCES) -> dict[T, int]:
    """For each sense in one period: instances to lose if it is present, or else to gain."""
    return {s: n - minimum + 1 if n >= minimum else minimum - n for s, n in counts.items()}
