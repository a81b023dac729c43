"""Scoring and numbering a clustering, wherever it came from."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lscd_core.arrays import Floats, Ints


def loss(
    labels: ArrayLike, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = 2.5
) -> float:
    """The correlation clustering loss. Pairs that touch noise (-1) or weigh nan are left out."""
    first, second = np.asarray(labels)[np.asarray(pairs, dtype=np.int64).reshape(-1, 2)].T
    pull = np.asarray(weights, dtype=float) - threshold
    conflict = np.where(first == second, pull < 0, pull > 0) & (first >= 0) & (second >= 0)
    return math.fsum(np.abs(pull[conflict]))


def renumber(labels: ArrayLike) -> Ints:
    """Numbers clusters from 0 by falling size, then by their first member. Noise stays -1."""
    old = np.asarray(labels, dtype=np.int64)
    _, first, cluster, size = np.unique(
        old[old >= 0], return_index=True, return_inverse=True, return_counts=True
    )
    new = np.full(len(old), -1, dtype=np.int64)
    new[old >= 0] = np.argsort(np.lexsort((first, -size)))[cluster]
    return new


def node_pairs(n: int, pairs: ArrayLike) -> Ints:
    """The pairs as an (m, 2) array with the smaller node first."""
    array = np.asarray(pairs, dtype=np.int64)
    if array.size and (array.shape[1:] != (2,) or array.min() < 0 or array.max() >= n):
        raise ValueError(f"Each pair must be two node numbers from 0 to {n - 1}.")
    return np.sort(array.reshape(-1, 2), axis=1)


def sorted_edges(n: int, pairs: ArrayLike, weights: ArrayLike) -> tuple[Ints, Floats]:
    """The edges in an order of their own, without loops and without those that weigh nan."""
    ends, values = node_pairs(n, pairs), np.asarray(weights, dtype=float)
    if values.shape != (len(ends),) or np.isinf(values).any():
        raise ValueError("Each pair needs one finite weight.")
    keep = (ends[:, 0] != ends[:, 1]) & ~np.isnan(values)
    ends, values = ends[keep], values[keep]
    order = np.lexsort((values, ends[:, 0] * n + ends[:, 1]))
    return ends[order], values[order]
