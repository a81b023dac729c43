"""Finds conflicted cycles: a negative edge whose ends a path of positive edges connects.

Every clustering goes against at least one edge of each such cycle.
"""

import numpy as np
from numba import njit

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering.signed import SignedGraph

# Added to each edge's length, so that the path with the fewest edges wins a draw.
HOP = 1e-5
SLACK = 1e-3
MAX_ENTRIES = 200_000


@njit(cache=True, nogil=True)
def _trace(
    begin: Ints,
    neighbour: Ints,
    edge: Ints,
    length: Floats,
    negative: Ints,
    reach: Floats,
    limit: int,
    distance: Floats,
    work: Ints,
    starts: Ints,
    entries: Ints,
) -> tuple[int, int]:
    """Writes a cycle for each negative edge (source, target, number; sorted by source) whose
    ends are closer than its reach. Returns the number of cycles and of steps taken."""
    queue, queued, parent, via = work[0], work[1], work[2], work[3]
    n = len(distance)
    cycles = steps = last = 0
    while last < len(negative) and steps < limit:
        first, source, radius = last, negative[last, 0], 0.0
        while last < len(negative) and negative[last, 0] == source:
            if reach[last] > radius:
                radius = reach[last]
            last += 1
        for node in range(n):
            distance[node] = radius
        distance[source], queue[0] = 0.0, source
        head, tail = 0, 1
        steps += n // 8
        while head < tail:
            node = queue[head % n]
            head += 1
            queued[node] = 0
            steps += 1 + begin[node + 1] - begin[node]
            for slot in range(begin[node], begin[node + 1]):
                other, further = neighbour[slot], distance[node] + length[slot]
                if further < distance[other]:
                    distance[other], parent[other], via[other] = further, node, edge[slot]
                    if not queued[other]:
                        queued[other], queue[tail % n] = 1, other
                        tail += 1
        for index in range(first, last):
            node, end = negative[index, 1], starts[cycles]
            if distance[node] < reach[index]:
                if end + n > len(entries):
                    return cycles, steps
                entries[end] = negative[index, 2]
                while node != source:
                    end += 1
                    entries[end], node = via[node], parent[node]
                cycles += 1
                starts[cycles] = end + 1
    return cycles, steps


class CycleFinder:
    def __init__(self, graph: SignedGraph) -> None:
        self.graph = graph
        positive = np.flatnonzero(graph.pull > 0)
        self.begin, self.neighbour, edge = graph.only(positive).adjacency
        self.edge = positive[edge]
        negative = np.flatnonzero(graph.pull < 0)
        self.negative = np.column_stack([graph.u[negative], graph.v[negative], negative])

    def uncovered(self, broken: Floats, limit: int) -> tuple[Ints, Ints, int]:
        """Cycles on which `broken` sums to less than 1: where each begins, their edges, and
        the steps taken to find them, which stop soon after the limit."""
        n = self.graph.n
        reach = 1 - SLACK - broken[self.negative[:, 2]]
        starts = np.zeros(len(reach) + 1, dtype=np.int64)
        entries = np.empty(MAX_ENTRIES + n, dtype=np.int64)
        cycles, steps = _trace(
            self.begin,
            self.neighbour,
            self.edge,
            np.maximum(broken[self.edge], 0) + min(HOP, 0.1 / n),
            self.negative[reach > 0],
            reach[reach > 0],
            limit,
            np.empty(n),
            np.zeros((4, n), dtype=np.int64),
            starts,
            entries,
        )
        return starts[:cycles], entries[: starts[cycles]], steps
