"""The exact solver: break the cheapest set of edges that leaves no conflicted cycle.

Cycles are added as they are needed, first to the linear relaxation and then to the integer
program. The model always relaxes the real problem, so its bound holds whenever work stops.
"""

import math
from dataclasses import dataclass

import highspy
import numpy as np

from lscd_core.clustering.annealing import descend
from lscd_core.clustering.cycles import CycleFinder
from lscd_core.clustering.partition import Floats, Ints, renumber
from lscd_core.clustering.signed import SignedGraph, first_members

WORK = 400_000_000
# A simplex iteration is charged one unit for each row and column. These are relative to that.
PATH_STEP = 1
MAX_INTEGER_SIZE = 20_000
CHECKPOINT_ITERATIONS = 500
# Annealing has done their job, and the budget cannot see their work.
HEURISTICS = ("feasibility_jump", "rins", "rens", "root_reduced_cost")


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
        best, least = _Model(part, known[nodes], budget).solve()
        found[nodes] = nodes[part.components(part.joined(best) & (part.pull > 0))]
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


class _Model:
    def __init__(self, graph: SignedGraph, labels: Ints, budget: Budget) -> None:
        self.graph, self.best, self.budget = graph, labels, budget
        self.loss, self.bound = graph.loss(labels), 0

    def solve(self) -> tuple[Ints, int]:
        if self._open():
            self.cycles = CycleFinder(self.graph)
            self.highs = highspy.Highs()
            self._set(output_flag=False, threads=1, mip_rel_gap=0.0, mip_abs_gap=0.5)
            m = len(self.graph.pull)
            self.highs.addVars(m, np.zeros(m), np.ones(m))
            self.highs.changeColsCost(m, np.arange(m), np.abs(self.graph.pull).astype(float))
            self._relax()
            if self._open():
                self._branch()
        return self.best, self.bound

    def _open(self) -> bool:
        return self.bound < self.loss and self.budget.left > 0

    def _set(self, **options: float) -> None:
        for name, value in options.items():
            self.highs.setOptionValue(name, value)

    def _size(self) -> int:
        return self.highs.getNumRow() + self.highs.getNumCol()

    def _raise_bound(self, value: float) -> None:
        if math.isfinite(value):
            # Losses are whole numbers, so a bound rounds up once rounding errors are taken off.
            whole = math.ceil(value - 1e-4 - 1e-11 * abs(value))
            self.bound = min(max(self.bound, whole), self.loss)

    def _cover(self, broken: Floats) -> bool:
        """Takes a solution's clustering if it is better, and adds the cycles it leaves whole."""
        labels = self.graph.components((self.graph.pull > 0) & (broken < 0.5))
        if (loss := self.graph.loss(labels)) < self.loss:
            self.best, self.loss = labels, loss
        starts, edges, steps = self.cycles.uncovered(broken, self.budget.left // (4 * PATH_STEP))
        self.budget.left -= steps * PATH_STEP
        ones, count = np.ones(len(edges)), len(starts)
        self.highs.addRows(
            count, ones[:count], np.full(count, np.inf), len(edges), starts, edges, ones
        )
        return count > 0

    def _relax(self) -> None:
        broken = np.zeros(len(self.graph.pull))
        while self._open() and self._cover(broken):
            self._set(simplex_iteration_limit=min(self.budget.left // self._size() + 1, 2**30))
            self.highs.run()
            info = self.highs.getInfo()
            self.budget.left -= (info.simplex_iteration_count + 100) * self._size()
            if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
                self.budget.left = 0
                return
            self._raise_bound(info.objective_function_value)
            broken = np.array(self.highs.getSolution().col_value)

    def _checkpoint(self, event: highspy.HighsCallbackEvent) -> None:
        """HiGHS calls this between rounds of cuts and between nodes."""
        self.budget.left -= CHECKPOINT_ITERATIONS * self._size()
        event.interrupt(self.budget.left <= 0)

    def _branch(self) -> None:
        m = len(self.graph.pull)
        self.highs.changeColsIntegrality(m, np.arange(m), np.ones(m, dtype=np.uint8))
        self._set(simplex_iteration_limit=2**30, mip_improving_solution_save=True)
        self._set(**{f"mip_heuristic_run_{name}": False for name in HEURISTICS})
        self._set(mip_detect_symmetry=False, mip_find_analytic_centre=False)
        self.highs.cbMipInterrupt.subscribe(self._checkpoint)
        while self._open() and self._size() <= MAX_INTEGER_SIZE:
            cutoff = self.loss
            self._set(objective_bound=cutoff - 0.5)
            self.highs.clearSolver()
            self.highs.run()
            info, status = self.highs.getInfo(), self.highs.getModelStatus()
            if status == highspy.HighsModelStatus.kInfeasible:
                self.bound = cutoff
                return
            solutions = [np.array(s.col_value) for s in self.highs.getSavedMipSolutions()]
            least = info.mip_dual_bound
            added = [self._cover(np.rint(solution)) for solution in solutions]
            self._raise_bound(least)
            if not any(added):
                return
