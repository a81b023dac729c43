"""Usage graphs as symmetric sparse matrices."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering.partition import renumber, sorted_edges


def symmetric(n: int, pairs: Ints, values: Floats) -> csr_array:
    upper = csr_array((values, tuple(pairs.T)), shape=(n, n))
    return (upper + upper.T).tocsr()


def above(n: int, pairs: ArrayLike, weights: ArrayLike, threshold: float) -> csr_array:
    """How far each pair lies above the threshold. A pair exactly on it connects, barely."""
    ends, values = sorted_edges(n, pairs, weights)
    pull = values[values >= threshold] - threshold
    return symmetric(n, ends[values >= threshold], pull + 1e-6 * (pull.max(initial=0) or 1))


def by_component(graph: csr_array, divide: Callable[[Ints], Ints]) -> Ints:
    """Labels all nodes, given a function that labels the nodes of one connected component."""
    count, component = connected_components(graph, directed=False)
    labels = np.zeros(len(component), dtype=np.int64)
    for number in np.flatnonzero(np.bincount(component) > 1):
        nodes = np.flatnonzero(component == number)
        labels[nodes] = divide(nodes)
    return renumber(labels * count + component)
