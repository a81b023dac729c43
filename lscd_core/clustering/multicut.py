"""The exact solver: break the cheapest set of edges that leaves no conflicted cycle.

Branch and cut, with HiGHS solving the linear programs. Cycles are added as they are needed, so
each program relaxes the real problem and its bound holds whenever work stops.
"""

import heapq
import math
from dataclasses import dataclass

import numpy as np
from highspy import Highs, HighsModelStatus

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering import packing, stars
from lscd_core.clustering.annealing import descend
from lscd_core.clustering.cycles import CycleFinder
from lscd_core.clustering.partition import renumber
from lscd_core.clustering.signed import SignedGraph, first_members

# A simplex iteration costs one unit for each row and column, and a step of a path search one.
WORK = 300_000_000
SETUP_ITERATIONS = 50
SETUP_WORK = 20_000
FEW_CYCLES = 20
# Past MANY_EDGES a quick bound comes first, at PACKING_STEPS to the unit. Past MAX_EDGES the
# linear program would take hundreds of megabytes and get nowhere, so that bound is the only one.
MANY_EDGES = 5_000
MAX_EDGES = 100_000
PACKING_STEPS = 8

type Fixings = tuple[tuple[int, int], ...]


@dataclass
class Budget:
    """Work left. Counted in steps, never in seconds, so that a slow machine stops no sooner."""

    left: int


def solve(graph: SignedGraph, labels: Ints, budget: Budget) -> tuple[Ints, int]:
    """A lower bound on the loss, and the given labels unless strictly better ones turn up."""
    if graph.loss(labels) == 0 or budget.left <= 0:
        return labels, 0
    group, small = _reduce(graph)
    found = np.arange(small.n)
    # What the reduction settled, and the negative edges between parts, cost the same always.
    bound = graph.loss(group) - small.loss(found)
    known = descend(small, renumber(labels[first_members(group)]))
    for nodes, part in small.parts(small.components(small.pull > 0)):
        best, least = known[nodes], 0
        if len(part.pull) > MANY_EDGES and budget.left > 0:
            least, steps = packing.bound(part, best, PACKING_STEPS * budget.left // 2)
            budget.left -= steps // PACKING_STEPS
        if least < part.loss(best) and budget.left > 0 and len(part.pull) <= MAX_EDGES:
            best, least = _Search(part, best, budget).run(least)
        found[nodes] = nodes[part.split(best)]
        bound += least
    return min(labels, found[group], key=graph.loss), bound


def _reduce(graph: SignedGraph) -> tuple[Ints, SignedGraph]:
    """Contracts each edge that pulls a node harder than all its other edges together."""
    group = np.arange(graph.n)
    while True:
        graph = graph.only(graph.pull != 0)
        total = graph.per_node(np.abs(graph.pull))
        safe = 2 * graph.pull > np.minimum(total[graph.u], total[graph.v])
        if safe.sum() <= graph.n // 200:
            return group, graph
        merged = graph.components(safe)
        group, graph = merged[group], graph.contract(merged)


class _Search:
    """One variable for each edge, 1 where the clustering goes against it."""

    def __init__(self, graph: SignedGraph, labels: Ints, budget: Budget) -> None:
        self.graph, self.best, self.loss, self.budget = graph, labels, graph.loss(labels), budget
        self.cycles = CycleFinder(graph)
        self.cost = np.abs(graph.pull).astype(float)
        self.highs = Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("threads", 1)
        self.highs.setOptionValue("presolve", "off")
        m = len(self.cost)
        self.highs.addVars(m, np.zeros(m), np.ones(m))
        self.highs.changeColsCost(m, np.arange(m), self.cost)

    def run(self, bound: int) -> tuple[Ints, int]:
        """Always takes up the branch with the lowest bound, which is then the overall bound."""
        self._tighten(np.zeros(len(self.cost)))
        branches: list[tuple[int, Fixings]] = [(bound, ())]
        while branches and branches[0][0] < self.loss and self.budget.left > 0:
            bound, fixings = heapq.heappop(branches)
            for edge, value in fixings:
                self.highs.changeColBounds(edge, value, value)
            bound, broken = self._relax(bound)
            for edge, _ in fixings:
                self.highs.changeColBounds(edge, 0, 1)
            if broken is None:
                heapq.heappush(branches, (bound, fixings))
                continue
            self._round(broken)
            self.budget.left -= SETUP_WORK
            edge = int(np.argmax(np.minimum(broken, 1 - broken) * self.cost))
            for value in (0, 1):
                heapq.heappush(branches, (bound, (*fixings, (edge, value))))
        return self.best, min(branches[0][0], self.loss)

    def _relax(self, bound: int) -> tuple[int, Floats | None]:
        """The branch's bound, and its solution unless the branch is closed or work ran out."""
        previous = math.inf
        while self.budget.left > 0:
            size = self.highs.getNumRow() + self.highs.getNumCol()
            limit = min(self.budget.left // size + 1, 2**30)
            self.highs.setOptionValue("simplex_iteration_limit", limit)
            self.highs.run()
            info, status = self.highs.getInfo(), self.highs.getModelStatus()
            iterations = info.simplex_iteration_count + SETUP_ITERATIONS
            self.budget.left -= iterations * size + SETUP_WORK
            if status == HighsModelStatus.kInfeasible:
                return self.loss, None
            if status != HighsModelStatus.kOptimal:
                self.highs.clearSolver()
                break
            value = info.objective_function_value
            # Losses are whole numbers, so a bound rounds up once rounding errors are taken off.
            bound = max(bound, math.ceil(value - 1e-4 - 1e-11 * value))
            if bound >= self.loss:
                break
            solution = self.highs.getSolution()
            broken = np.array(solution.col_value)
            if value > previous * (1 + 1e-4):
                slack = np.flatnonzero(np.array(solution.row_value) > 1.1)
                self.highs.deleteRows(len(slack), slack)
            previous = value
            if not self._tighten(broken):
                return bound, broken
        return bound, None

    def _tighten(self, broken: Floats) -> bool:
        """Adds rows, each of the form sum >= 1, that this solution falls short of."""
        starts, edges, steps = self.cycles.uncovered(broken, self.budget.left // 4)
        self.budget.left -= steps
        added = self._add(starts, edges, np.ones(len(edges)))
        if added < FEW_CYCLES:
            starts, edges, shares, steps = stars.uncovered(self.graph, broken)
            self.budget.left -= steps
            added += self._add(starts, edges, shares)
        return added > 0

    def _add(self, starts: Ints, edges: Ints, shares: Floats) -> int:
        rows = len(starts)
        upper = np.full(rows, np.inf)
        self.highs.addRows(rows, np.ones(rows), upper, len(edges), starts, edges, shares)
        return rows

    def _round(self, broken: Floats) -> None:
        kept = self.graph.components((self.graph.pull > 0) & (broken < 0.45))
        labels = descend(self.graph, kept)
        if (loss := self.graph.loss(labels)) < self.loss:
            self.best, self.loss = labels, loss
