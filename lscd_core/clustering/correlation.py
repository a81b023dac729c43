"""Correlation clustering with a proof, or a bound on how far from the best it can be."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from lscd_core.arrays import Ints
from lscd_core.clustering import annealing, multicut
from lscd_core.clustering.partition import loss
from lscd_core.clustering.signed import Problem


@dataclass(frozen=True)
class Clustering:
    labels: Ints
    loss: float
    lower_bound: float
    optimal: bool


def cluster(
    n: int,
    pairs: ArrayLike,
    weights: ArrayLike,
    *,
    threshold: float = 2.5,
    together: ArrayLike = (),
    apart: ArrayLike = (),
    start: ArrayLike | None = None,
    effort: float = 1.0,
) -> Clustering:
    """Clusters nodes 0 to n - 1, keeping the pinned pairs `together` and `apart`.

    The result is never worse than a `start` that keeps the pins; a start that is no better
    than the search has no influence. `effort` scales the work allowed for the proof, and 0
    skips it. Raises ValueError for pins that contradict each other.
    """
    problem = Problem.of(n, pairs, weights, threshold, together, apart)
    graph = problem.graph
    found = annealing.search(graph)
    if start is not None and graph.loss(known := problem.on_nodes(start)) < graph.loss(found):
        found = annealing.search(graph, known)
    better, bound = multicut.solve(graph, found, multicut.Budget(int(effort * multicut.WORK)))
    if graph.loss(better) < graph.loss(found):
        found = annealing.search(graph, better)
    labels = problem.on_usages(found)
    total = loss(labels, pairs, weights, threshold=threshold)
    gap = graph.loss(found) - bound
    least = max(0.0, round(total - gap * problem.unit - problem.rounding, 9)) if gap else total
    return Clustering(labels, total, least, optimal=gap == 0)
