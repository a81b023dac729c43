"""Clusterings that are exactly as good as a given one, and what they do to the change scores.

Two clusterings count as different when they treat some judged pair differently. Merging
clusters that no related pair connects is not a tie, because the splitting rule forbids it.
"""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lscd_core import change
from lscd_core.arrays import Bools, Ints
from lscd_core.clustering import annealing, multicut
from lscd_core.clustering.correlation import Clustering
from lscd_core.clustering.partition import renumber
from lscd_core.clustering.signed import Problem, SignedGraph, components, first_members

MAX_LABELLINGS = 2_000
MAX_LABELS = 1_000_000
MAX_ROUNDS = 12
MAX_PART = 100
MAX_STEPS = 20_000


@dataclass(frozen=True)
class ChangeRange:
    """What the tied clusterings give: the extremes of graded change, and each label's values."""

    graded: tuple[float, float]
    gain: frozenset[bool]
    loss: frozenset[bool]
    binary: frozenset[bool]


@dataclass(frozen=True)
class Ties:
    labellings: Ints
    """(t, n), all different; the first is the given clustering."""
    complete: bool
    """Whether it is proved that there are no others."""

    def change_range(
        self, first: Bools, second: Bools, *, k: tuple[int, int], n: tuple[int, int]
    ) -> ChangeRange:
        """`first` and `second` mark each period's nodes; k and n hold each period's threshold."""
        rows = [[change.frequencies(row, p) for p in (first, second)] for row in self.labellings]
        graded = np.array([change.graded(a, b) for a, b in rows]).round(12)
        gain = [bool(change.gained(a, b, k=k[0], n=n[1]).any()) for a, b in rows]
        loss = [bool(change.gained(b, a, k=k[1], n=n[0]).any()) for a, b in rows]
        return ChangeRange(
            (float(graded.min()), float(graded.max())),
            frozenset(gain),
            frozenset(loss),
            frozenset(map(max, gain, loss, strict=True)),
        )


def find(
    n: int,
    pairs: ArrayLike,
    weights: ArrayLike,
    clustering: Clustering,
    *,
    threshold: float = 2.5,
    together: ArrayLike = (),
    apart: ArrayLike = (),
    effort: float = 1.0,
) -> Ties:
    """The ties of what `cluster` returned for the same arguments."""
    problem = Problem.of(n, pairs, weights, threshold, together, apart)
    graph, labels = problem.graph, problem.on_nodes(clustering.labels)
    budget = multicut.Budget(int(effort * multicut.WORK) if clustering.optimal else 0)
    settled, witnesses, complete = _settled_edges(graph, labels, budget)

    # Between settled edges lie small parts that can be rearranged independently.
    joined = graph.joined(labels)
    group = graph.components(settled & joined)
    small = graph.contract(group)
    walls = replace(graph, pull=settled.astype(np.int64)).contract(group).pull > 0
    small = replace(small, pull=np.where(walls, -np.abs(small.pull).sum() - 1, small.pull))
    known = np.array(witnesses)[:, first_members(group)]
    parts = []
    for nodes, part in small.parts(small.components(~walls)):
        options, exhausted = _arrangements(part, known[:, nodes])
        parts.append((nodes, options))
        complete &= exhausted

    sizes = [len(options) for _, options in parts]
    limit = min(MAX_LABELLINGS, max(2, MAX_LABELS // max(n, 1)))
    if math.prod(sizes) <= limit:
        choices = list(itertools.product(*map(range, sizes)))
    else:
        draws = np.random.PCG64(0).random_raw((limit, len(sizes))) >> 1
        choices, complete = (draws.astype(np.int64) % sizes).tolist(), False
    found = [witness[problem.node_of] for witness in witnesses]
    for choice in choices:
        combined = np.arange(small.n)
        for (nodes, options), index in zip(parts, choice, strict=True):
            combined[nodes] = nodes[options[index]]
        found.append(combined[group][problem.node_of])
    distinct = {row.tobytes(): row for row in map(renumber, found)}
    return Ties(np.array(list(distinct.values())), complete)


def _settled_edges(
    graph: SignedGraph, labels: Ints, budget: multicut.Budget
) -> tuple[Bools, list[Ints], bool]:
    """The edges that all ties treat alike, ties that unsettle the others, and whether proved.

    Each round rewards changing a settled edge, by too little to pay for any extra loss.
    """
    joined, loss = graph.joined(labels), graph.loss(labels)
    settled, witnesses = np.ones(len(joined), dtype=bool), [labels]
    scale = len(joined) + 1
    if int(np.abs(graph.pull).sum()) * scale > 2**50:
        return settled, witnesses, False
    for _ in range(MAX_ROUNDS):
        nudged = replace(graph, pull=graph.pull * scale + settled * np.where(joined, -1, 1))
        other = annealing.search(nudged, labels)
        if nudged.loss(other) == nudged.loss(labels):
            other, bound = multicut.solve(nudged, other, budget)
            if nudged.loss(other) == nudged.loss(labels):
                return settled, witnesses, bound == nudged.loss(labels)
        if graph.loss(other) != loss:
            break
        witnesses.append(graph.split(other))
        settled &= graph.joined(other) == joined
    return settled, witnesses, False


def _arrangements(part: SignedGraph, known: Ints) -> tuple[list[Ints], bool]:
    """The clusterings of a part that tie with the known ones, and whether those are all."""
    target = part.loss(known[0])
    found = {row.tobytes(): row for row in map(part.split, known) if part.loss(row) == target}
    if part.n > MAX_PART:
        return list(found.values()), False
    pull = np.zeros((part.n, part.n), dtype=np.int64)
    pull[part.u, part.v] = pull[part.v, part.u] = part.pull
    order = np.argsort(-np.abs(pull).sum(axis=1), kind="stable")
    pull = pull[order][:, order]
    partners = _partners(part, np.argsort(order))
    stack, steps = [[0]], 0
    while stack and steps < MAX_STEPS:
        steps += 1
        placed = stack.pop()
        done, clusters = len(placed), max(placed) + 2
        # What each node pays, towards the placed ones, in each cluster and in a new one.
        toward = pull[:, :done] @ (np.array(placed)[:, None] == np.arange(clusters))
        pays = np.maximum(pull[:, :done], 0).sum(axis=1, keepdims=True) - toward
        least = pays[range(done), placed].sum() // 2 + pays[done:].min(axis=1).sum()
        if least > target:
            continue
        if done < part.n:
            spare = target - least + pays[done].min()
            options = {placed[node] for node in partners[done]} | {clusters - 1}
            stack += [[*placed, label] for label in sorted(options) if pays[done, label] <= spare]
        elif part.loss(labels := part.split(np.array(placed)[np.argsort(order)])) == target:
            found[labels.tobytes()] = labels
            steps += 4
    return list(found.values()), not stack


def _partners(part: SignedGraph, position: Ints) -> list[list[int]]:
    """For each position, the earlier ones that related pairs reach through later ones only.
    Joining any other node's cluster could not leave that cluster connected."""
    early, late = np.sort(position[[part.u, part.v]][:, part.pull >= 0], axis=0)
    partners = []
    for node in range(part.n):
        group = components(part.n, early[early >= node], late[early >= node])
        partners.append(np.unique(early[(early < node) & (group[late] == group[node])]).tolist())
    return partners
