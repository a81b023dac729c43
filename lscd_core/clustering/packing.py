"""A quick lower bound for large graphs (Lange, Karrenbauer and Andres 2018).

Each conflicted cycle costs at least its weakest pull. Taking that much off all its edges and
going on with what is left never counts a cost twice.
"""

import numpy as np
from numba import njit

from lscd_core.arrays import Ints
from lscd_core.clustering.signed import SignedGraph


@njit(cache=True, nogil=True)
def _pack(
    begin: Ints, neighbour: Ints, edge: Ints, negative: Ints, left: Ints, work: Ints, limits: Ints
) -> tuple[int, int]:
    """Packs cycles through each negative edge (source, target, number), searching breadth first
    from at most limits[0] nodes. Returns their cost and the steps taken, about limits[1] at most.
    """
    queue, seen, parent, via, near, last = work[0], work[1], work[2], work[3], work[4], work[5]
    total = steps = 0
    for index in range(len(negative)):
        source, target, closing = negative[index, 0], negative[index, 1], negative[index, 2]
        while left[closing] and steps < limits[1]:
            stamp = steps = steps + 1 + begin[target + 1] - begin[target]
            for slot in range(begin[target], begin[target + 1]):
                if left[edge[slot]]:
                    near[neighbour[slot]], last[neighbour[slot]] = stamp, edge[slot]
            queue[0], seen[source], head, tail, end = source, stamp, 0, 1, -1
            while end < 0 and head < tail and head < limits[0]:
                node = queue[head]
                head += 1
                for slot in range(begin[node], begin[node + 1]):
                    steps += 1
                    other = neighbour[slot]
                    if seen[other] != stamp and left[edge[slot]]:
                        seen[other], parent[other], via[other] = stamp, node, edge[slot]
                        queue[tail] = other
                        tail += 1
                        if near[other] == stamp:
                            end = other
                            break
            if end < 0:
                break
            weakest, node = min(left[closing], left[last[end]]), end
            while node != source:
                weakest, node = min(weakest, left[via[node]]), parent[node]
            left[closing] -= weakest
            left[last[end]] -= weakest
            while end != source:
                left[via[end]] -= weakest
                end = parent[end]
            total += weakest
    return total, steps


def bound(graph: SignedGraph, labels: Ints, limit: int) -> tuple[int, int]:
    """The bound and the steps taken. Short cycles go first, and those inside the clusters."""
    positive = np.flatnonzero(graph.pull > 0)
    begin, neighbour, edge = graph.only(positive).adjacency
    negative = np.flatnonzero(graph.pull < 0)
    negative = negative[np.argsort(~graph.joined(labels)[negative], kind="stable")]
    closing = np.column_stack([graph.u[negative], graph.v[negative], negative])
    left, total, steps = np.abs(graph.pull), 0, 0
    for reach in (1, 16, 256, graph.n):
        work, limits = np.zeros((6, graph.n), dtype=np.int64), np.array([reach, limit - steps])
        cost, taken = _pack(begin, neighbour, positive[edge], closing, left, work, limits)
        total, steps = total + cost, steps + taken
    return total, steps
