"""The clustering methods by name. Each returns labels numbered from 0 by falling size."""

from typing import Protocol

from numpy.typing import ArrayLike

from lscd_core.arrays import Ints
from lscd_core.clustering import blockmodel, correlation, spectral, whispers


class Method(Protocol):
    def __call__(
        self, n: int, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = ..., seed: int = 0
    ) -> Ints: ...


def _correlation(
    n: int, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = 2.5, seed: int = 0
) -> Ints:
    """Without the proof. It has no seed: the same graph always gives the same clusters."""
    return correlation.cluster(n, pairs, weights, threshold=threshold, effort=0).labels


METHODS: dict[str, Method] = {
    "correlation": _correlation,
    "chinese-whispers": whispers.cluster,
    "spectral": spectral.cluster,
    "wsbm": blockmodel.cluster,
}
