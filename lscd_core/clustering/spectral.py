"""Spectral clustering (Ng, Jordan and Weiss 2001) of the pairs at or above the threshold."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from lscd_core.arrays import Ints
from lscd_core.clustering.affinity import above, by_component, symmetric
from lscd_core.clustering.partition import sorted_edges

MAX_CLUSTERS = 10
MAX_DENSE = 1_000


def cluster(
    n: int, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = 2.5, seed: int = 0
) -> Ints:
    """Each connected part gets the number of clusters with the lowest correlation loss."""
    graph = above(n, pairs, weights, threshold)
    ends, values = sorted_edges(n, pairs, weights)
    signed = symmetric(n, ends, values - threshold)

    def divide(nodes: Ints) -> Ints:
        pull = signed[nodes][:, nodes].tocoo()
        return min(
            cuts(graph[nodes][:, nodes], seed),
            key=lambda labels: pull.data[labels[pull.row] != labels[pull.col]].sum(),
        )

    return by_component(graph, divide)


def cuts(graph: csr_array, seed: int) -> Iterator[Ints]:
    """Divisions of a connected graph into 1, 2, ... clusters."""
    n = graph.shape[0]
    most = min(MAX_CLUSTERS, n - 1)
    # The mean degree is added so that a sparse graph's loose ends do not take the eigenvectors.
    degree = graph.sum(axis=1)
    scale = diags_array((degree + degree.mean()) ** -0.5)
    walk = scale @ graph @ scale
    if n <= MAX_DENSE:
        vectors = np.linalg.eigh(walk.toarray())[1]
    else:
        vectors = eigsh(walk, most, which="LA", tol=1e-4, rng=np.random.default_rng(seed))[1]
    yield np.zeros(n, dtype=np.int64)
    for k in range(2, most + 1):
        means = KMeans(k, n_init=3, random_state=seed)
        yield means.fit_predict(normalize(vectors[:, -k:])).astype(np.int64)
