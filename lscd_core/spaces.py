"""Making an encoder's vectors reflect meaning, and comparing them."""

import numpy as np
from scipy.spatial.distance import cdist

from lscd_core.arrays import Floats, Ints
from lscd_core.measures.vectors import unit

BLOCK = 512
NEIGHBOUR_POOL = 2000


def standardise(vectors: Floats) -> Floats:
    """Mean 0 and variance 1 along the first axis (Timkey and van Schijndel 2021).

    Otherwise a few dimensions with huge values decide every cosine.
    """
    spread = vectors.std(axis=0)
    return (vectors - vectors.mean(axis=0)) / np.where(spread > 0, spread, 1)


def smooth(vectors: Floats, share: float) -> Floats:
    """Each unit vector plus the mean of its nearest neighbours, a share of all, and at least 2.

    What is peculiar to one sentence averages out, and what its sense has in common stays. Of
    more than 2,000 vectors, that many evenly spaced ones are the possible neighbours.
    """
    vectors = unit(vectors)
    pool = np.linspace(0, len(vectors) - 1, min(len(vectors), NEIGHBOUR_POOL)).astype(np.int64)
    k = max(2, int(len(pool) * share))
    if k >= len(pool) - 1:
        return vectors
    smoothed, candidates = vectors.copy(), vectors[pool]
    for start in range(0, len(vectors), BLOCK):
        rows = np.arange(start, min(start + BLOCK, len(vectors)))
        cosines = np.where(rows[:, None] == pool, -np.inf, vectors[rows] @ candidates.T)
        near = cosines >= np.partition(cosines, -k, axis=1)[:, [-k]]
        smoothed[rows] += near @ candidates / near.sum(axis=1, keepdims=True)
    return smoothed


def similarities(vectors: Floats, pairs: Ints, *, kind: str = "cosine") -> Floats:
    """For (m, 2) pairs: cosine, dot, or the negated euclidean or manhattan distance."""
    vectors = unit(vectors) if kind == "cosine" else vectors
    result = np.empty(len(pairs))
    for start in range(0, len(vectors), BLOCK):
        here = np.flatnonzero(pairs[:, 0] // BLOCK == start // BLOCK)
        (rows, row), (columns, column) = (
            np.unique(ends, return_inverse=True) for ends in pairs[here].T
        )
        p, q = vectors[rows], vectors[columns]
        if kind in ("cosine", "dot"):
            table = p @ q.T
        else:
            table = -cdist(p, q, "cityblock" if kind == "manhattan" else "euclidean")
        result[here] = table[row, column]
    return result
