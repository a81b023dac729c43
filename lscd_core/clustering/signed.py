"""Graphs with whole-number pulls, on which searching is exact and the same on every machine."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lscd_core.arrays import Bools, Ints
from lscd_core.clustering.partition import node_pairs, renumber, sorted_edges

DIGITS = 7


def components(n: int, u: Ints, v: Ints) -> Ints:
    links = coo_array((np.ones(len(u), dtype=bool), (u, v)), shape=(n, n))
    return connected_components(links, directed=False)[1].astype(np.int64)


@dataclass(frozen=True)
class SignedGraph:
    """Edge e joins u[e] < v[e]; a positive pull wants them together, a negative one apart."""

    n: int
    u: Ints
    v: Ints
    pull: Ints

    @cached_property
    def adjacency(self) -> tuple[Ints, Ints, Ints]:
        """Where each node's neighbours begin, the neighbours, and the edges that lead to them."""
        tail, head = np.concatenate([self.u, self.v]), np.concatenate([self.v, self.u])
        order = np.argsort(tail, kind="stable")
        begin = np.searchsorted(tail[order], np.arange(self.n + 1))
        return begin, head[order], np.tile(np.arange(len(self.u)), 2)[order]

    def joined(self, labels: Ints) -> Bools:
        return labels[self.u] == labels[self.v]

    def loss(self, labels: Ints) -> int:
        return int(np.abs(self.pull[self.joined(labels) != (self.pull > 0)]).sum())

    def per_node(self, values: Ints) -> Ints:
        """The sum of the values on each node's edges."""
        total = np.zeros(self.n, dtype=np.int64)
        np.add.at(total, self.u, values)
        np.add.at(total, self.v, values)
        return total

    def components(self, edges: Bools) -> Ints:
        return components(self.n, self.u[edges], self.v[edges])

    def split(self, labels: Ints) -> Ints:
        """Splits each cluster into the parts that its edges of pull 0 or more connect."""
        return self.components(self.joined(labels) & (self.pull >= 0))

    def only(self, edges: Bools | Ints) -> Self:
        return replace(self, u=self.u[edges], v=self.v[edges], pull=self.pull[edges])

    def contract(self, group: Ints) -> Self:
        """The graph whose nodes are the groups, with the pulls between two groups added up."""
        n = int(group.max(initial=-1)) + 1
        a, b = group[self.u], group[self.v]
        between = a != b
        key = (np.minimum(a, b) * n + np.maximum(a, b))[between]
        keys, edge = np.unique(key, return_inverse=True)
        pull = np.zeros(len(keys), dtype=np.int64)
        np.add.at(pull, edge, self.pull[between])
        return replace(self, n=n, u=keys // n, v=keys % n, pull=pull)

    def parts(self, group: Ints) -> Iterator[tuple[Ints, Self]]:
        """The nodes and subgraph of each group that has an edge inside it, smallest first."""
        inside = np.flatnonzero(self.joined(group))
        inside = inside[np.argsort(group[self.u[inside]], kind="stable")]
        starts = np.unique(group[self.u[inside]], return_index=True)[1]
        for edges in sorted(np.split(inside, starts)[1:], key=len):
            nodes, ends = np.unique([self.u[edges], self.v[edges]], return_inverse=True)
            yield nodes, replace(self, n=len(nodes), u=ends[0], v=ends[1], pull=self.pull[edges])


def first_members(group: Ints) -> Ints:
    return np.unique(group, return_index=True)[1]


@dataclass(frozen=True)
class Problem:
    """A usage graph as a signed graph: usages pinned together share a node, and a pin that
    holds two nodes apart outweighs everything that pulls on one of them."""

    graph: SignedGraph
    node_of: Ints
    unit: float
    """The loss that a pull of 1 stands for."""
    rounding: float
    """The most that rounding the weights to whole pulls can change a loss."""

    @classmethod
    def of(
        cls,
        n: int,
        pairs: ArrayLike,
        weights: ArrayLike,
        threshold: float,
        together: ArrayLike,
        apart: ArrayLike,
    ) -> Self:
        ends, values = sorted_edges(n, pairs, weights)
        values -= threshold
        node_of = components(n, *node_pairs(n, together).T)
        pins = node_pairs(n, apart)
        for a, b in pins[node_of[pins[:, 0]] == node_of[pins[:, 1]]][:1]:
            raise ValueError(f"Usages {a} and {b} are pinned both together and apart.")
        pins = np.unique(np.sort(node_of[pins], axis=1), axis=0)

        scale = 10.0 ** (DIGITS - math.ceil(math.log10(np.abs(values).max(initial=0) or 1)))
        pull = np.rint(values * scale).astype(np.int64)
        step = int(np.gcd.reduce(pull)) or 1
        usages = SignedGraph(n, ends[:, 0], ends[:, 1], pull // step)
        graph = usages.contract(node_of)
        if len(pins):
            push = graph.per_node(np.maximum(graph.pull, 0))[pins].min(axis=1) + 1
            graph = SignedGraph(
                graph.n,
                np.concatenate([graph.u, pins[:, 0]]),
                np.concatenate([graph.v, pins[:, 1]]),
                np.concatenate([graph.pull, -push]),
            ).contract(np.arange(graph.n))
        return cls(graph, node_of, step / scale, math.fsum(np.abs(values - pull / scale)))

    def on_nodes(self, labels: ArrayLike) -> Ints:
        """A labelling of usages as one of nodes; noise usages become clusters of their own."""
        given = renumber(labels)
        if given.shape != self.node_of.shape:
            raise ValueError(f"Expected {len(self.node_of)} labels, one for each usage.")
        given = np.where(given < 0, len(given) + np.arange(len(given)), given)
        return renumber(given[first_members(self.node_of)])

    def on_usages(self, labels: Ints) -> Ints:
        return renumber(self.graph.split(labels)[self.node_of])
