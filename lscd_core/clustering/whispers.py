"""Chinese Whispers (Biemann 2006): each node takes the label that pulls on it hardest."""

import numpy as np
from numpy.typing import ArrayLike

from lscd_core.arrays import Ints
from lscd_core.clustering.affinity import above
from lscd_core.clustering.partition import renumber

MAX_SWEEPS = 50


def cluster(
    n: int, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = 2.5, seed: int = 0
) -> Ints:
    """Pairs pull by how far they lie above the threshold; the others are ignored."""
    graph = above(n, pairs, weights, threshold)
    rng, labels = np.random.default_rng(seed), np.arange(n)
    connected = np.flatnonzero(np.diff(graph.indptr))
    for _ in range(MAX_SWEEPS):
        before = labels.copy()
        for node in rng.permutation(connected):
            row = slice(graph.indptr[node], graph.indptr[node + 1])
            near, which = np.unique(labels[graph.indices[row]], return_inverse=True)
            pull = np.bincount(which, weights=graph.data[row])
            strongest = near[pull == pull.max()]
            if labels[node] not in strongest:
                labels[node] = rng.choice(strongest)
        if np.array_equal(labels, before):
            break
    return renumber(labels)
