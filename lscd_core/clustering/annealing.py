"""The heuristic: simulated annealing, with each run crossed with the best one so far.

It uses whole numbers and its own random generator, so every machine takes the same path.
"""

from dataclasses import replace

import numpy as np
from numba import njit

from lscd_core.arrays import Ints
from lscd_core.clustering.partition import renumber
from lscd_core.clustering.signed import SignedGraph, first_members

RUNS = 16
SWEEPS = 150
EDGE_VISITS = 150_000_000
GREEDY_SWEEPS = 100
# Quantiles of the Gumbel distribution in 64ths. The best of gain + noise is a Gibbs sample.
NOISE = np.rint(-64 * np.log(-np.log((np.arange(256) + 0.5) / 256))).astype(np.int64)


@njit(cache=True, nogil=True)
def _sweep(
    begin: Ints, neighbour: Ints, pull: Ints, labels: Ints, heats: Ints, seed: int, work: Ints
) -> None:
    """Moves each node in turn, once for each heat. At heat 0 it stops when nothing moves."""
    size, gain, seen, options, unused = work[0], work[1], work[2], work[3], work[4]
    n = len(labels)
    for node in range(n):
        size[labels[node]] += 1
    free = visit = 0
    for label in range(n + 1):
        if size[label] == 0:
            unused[free] = label
            free += 1
    for heat in heats:
        moved = False
        for node in range(n):
            visit += 1
            old = labels[node]
            options[0], options[1] = old, unused[free - 1]
            count = 2 if size[old] > 1 else 1
            seen[old], gain[old], gain[options[1]] = visit, 0, 0
            for slot in range(begin[node], begin[node + 1]):
                label = labels[neighbour[slot]]
                if seen[label] != visit:
                    seen[label], gain[label], options[count] = visit, 0, label
                    count += 1
                gain[label] += pull[slot]
            new, best = old, 0
            for option in range(count):
                seed = seed * 6364136223846793005 + 1442695040888963407
                score = gain[options[option]] + heat * NOISE[(seed >> 56) & 255]
                if option == 0 or score > best:
                    new, best = options[option], score
            if new != old:
                moved = True
                labels[node] = new
                if size[new] == 0:
                    free -= 1
                size[new] += 1
                size[old] -= 1
                if size[old] == 0:
                    unused[free] = old
                    free += 1
        if heat == 0 and not moved:
            return


def _anneal(graph: SignedGraph, labels: Ints, heats: Ints, seed: int) -> Ints:
    """Anneals, then moves single nodes and whole clusters while that lowers the loss."""
    begin, neighbour, edge = graph.adjacency
    labels = labels.copy()
    schedule = np.concatenate([heats, np.zeros(GREEDY_SWEEPS, dtype=np.int64)])
    work = np.zeros((5, graph.n + 2), dtype=np.int64)
    _sweep(begin, neighbour, graph.pull[edge], labels, schedule, seed, work)
    labels = graph.split(labels)
    clusters = graph.contract(labels)
    if not (clusters.pull > 0).any():
        return labels
    merged = descend(clusters, np.arange(clusters.n))[labels]
    return descend(graph, merged)


def descend(graph: SignedGraph, labels: Ints) -> Ints:
    return _anneal(graph, labels, np.zeros(0, dtype=np.int64), 0)


def with_tie_break(graph: SignedGraph) -> SignedGraph:
    """Adds to each pull a bonus too small to change the loss. Of two equally good clusterings
    it favours the one with more edges inside clusters, and then one picked by a hash."""
    m = len(graph.pull) + 1
    scale = max(1, 2**60 // (int(np.abs(graph.pull).sum()) + 1))
    bonus = scale // (2 * m)
    mixed = (graph.u * graph.n + graph.v + 1) * 6364136223846793005
    mixed = (mixed ^ (mixed >> 29)) * 3935559000370003845
    return replace(graph, pull=graph.pull * scale + bonus + (mixed >> 8) % max(1, bonus // m))


def search(graph: SignedGraph, start: Ints | None = None) -> Ints:
    """A good clustering, at least as good as the start."""
    graph = with_tie_break(graph)
    singletons = np.arange(graph.n)
    best = descend(graph, singletons if start is None else start)
    strength = np.sort(np.abs(graph.pull))
    if not len(strength):
        return best
    affordable = EDGE_VISITS // (2 * len(strength) + 10 * graph.n)
    runs = min(max(affordable // SWEEPS, 3), RUNS)
    sweeps = min(max(affordable // runs, 10), SWEEPS)
    typical = int(strength[len(strength) * 3 // 4]) // 64
    heats = typical // (10 * sweeps) * (sweeps + 6 * np.arange(sweeps, 0, -1))
    for run in range(1, runs + 1):
        other = _anneal(graph, singletons, heats, run)
        # Whatever both agree on moves as one node, which mixes the better parts of each.
        shared = renumber(best * graph.n + other)
        coarse = graph.contract(shared)
        mixed = _anneal(coarse, renumber(best[first_members(shared)]), heats, -run)[shared]
        best = min(best, other, descend(graph, mixed), key=graph.loss)
    return best
