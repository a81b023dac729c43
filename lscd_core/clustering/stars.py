"""Finds conflicted stars: a node drawn to k others that all repel each other.

Every clustering goes against at least k - 1 edges of such a star. Cycles alone miss this: they
are content with half of each spoke. Ambiguous usages make stars common.
"""

import numpy as np
from numba import njit

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering.cycles import MAX_ENTRIES
from lscd_core.clustering.signed import SignedGraph

SHORTFALL = 0.05
TRIES = 3


@njit(cache=True, nogil=True)
def _grow(
    begin: Ints,
    neighbour: Ints,
    edge: Ints,
    pull: Ints,
    broken: Floats,
    work: Ints,
    gain: Floats,
    starts: Ints,
    entries: Ints,
    shares: Floats,
) -> tuple[int, int]:
    """Grows stars greedily around each node. Returns the number written and the steps taken."""
    repelled, member, used = work[0], work[1], work[2]
    found = steps = 0
    for centre in range(len(gain)):
        spokes = range(begin[centre], begin[centre + 1])
        for _ in range(TRIES):
            for slot in spokes:
                repelled[neighbour[slot]] = 0
                gain[neighbour[slot]] = 1 - broken[edge[slot]] if pull[edge[slot]] > 0 else 0
            end, size, total = starts[found], 0, 0.0
            stamp = steps = steps + 1
            while True:
                best, most = -1, SHORTFALL
                for slot in spokes:
                    node = neighbour[slot]
                    fresh = size > 0 or (used[node] != centre + 1 and gain[node] < 1 - SHORTFALL)
                    if fresh and repelled[node] == size and gain[node] > most:
                        best, most = slot, gain[node]
                steps += len(spokes)
                if best < 0:
                    break
                if end + size >= len(entries):
                    return found, steps
                tip = neighbour[best]
                member[tip], used[tip], entries[end] = stamp, centre + 1, edge[best]
                end, size, total = end + 1, size + 1, total + most
                steps += begin[tip + 1] - begin[tip]
                for slot in range(begin[tip], begin[tip + 1]):
                    if pull[edge[slot]] < 0:
                        node = neighbour[slot]
                        repelled[node] += 1
                        gain[node] -= broken[edge[slot]]
                        if member[node] == stamp:
                            entries[end] = edge[slot]
                            end += 1
            if size > 2 and total > 1 + SHORTFALL:
                for index in range(starts[found], end):
                    shares[index] = 1 / (size - 1)
                found += 1
                starts[found] = end
    return found, steps


def uncovered(graph: SignedGraph, broken: Floats) -> tuple[Ints, Ints, Floats, int]:
    """Stars on which `broken` sums to less than k - 1: where each begins, their edges,
    1 / (k - 1) for each edge, and the steps taken."""
    starts = np.zeros(TRIES * graph.n + 1, dtype=np.int64)
    entries, shares = np.empty(MAX_ENTRIES, dtype=np.int64), np.empty(MAX_ENTRIES)
    work, gain = np.zeros((3, graph.n), dtype=np.int64), np.zeros(graph.n)
    found, steps = _grow(*graph.adjacency, graph.pull, broken, work, gain, starts, entries, shares)
    return starts[:found], entries[: starts[found]], shares[: starts[found]], steps
