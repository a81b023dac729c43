"""Change from induced clusters: `labels` is (n,), and the masks pick each period's usages."""

import numpy as np

from lscd_core import change
from lscd_core.arrays import Bools, Floats, Ints
from lscd_core.measures import transport
from lscd_core.measures.vectors import unit


def jsd(labels: Ints, first: Bools, second: Bools) -> float:
    """The Jensen–Shannon distance between the periods' cluster distributions, as in the gold."""
    return float(change.graded(*(change.frequencies(labels, among) for among in (first, second))))


def wasserstein(labels: Ints, first: Bools, second: Bools, *, vectors: Floats) -> float:
    """The cost of moving one period's clusters onto the other's (Montariol et al. 2021).

    Each period has its own centroid for every cluster, weighted by its share of the usages,
    and moving costs the cosine distance between centroids.
    """

    def summary(among: Bools) -> tuple[Floats, Floats]:
        found, sizes = np.unique(labels[among], return_counts=True)
        centroids = [vectors[among & (labels == label)].mean(axis=0) for label in found]
        return unit(np.array(centroids)), sizes / sizes.sum()

    (p, source), (q, target) = summary(first), summary(second)
    costs = 1 - p @ q.T
    return float((transport.plan(costs, source=source, target=target) * costs).sum())
