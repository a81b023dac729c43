import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from scipy.optimize import milp

from lscd_core.clustering import annealing, multicut, packing
from lscd_core.clustering.correlation import cluster
from lscd_core.clustering.partition import loss, renumber
from lscd_core.clustering.signed import Problem


@cache
def partitions(n):
    rows = [[0]]
    for _ in range(n - 1):
        rows = [[*row, label] for row in rows for label in range(max(row) + 2)]
    return np.array(rows)


def random_graph(seed, n=8, real=False):
    rng = np.random.default_rng(seed)
    pairs = np.array(list(itertools.combinations(range(n), 2)))
    pairs = pairs[rng.random(len(pairs)) < rng.uniform(0.25, 1)]
    weights = rng.uniform(1, 4, len(pairs)) if real else rng.integers(2, 9, len(pairs)) / 2
    return n, pairs, weights


def random_pins(seed, n=8):
    a, b, c, d = np.random.default_rng(seed).permutation(n)[:4]
    return {"together": [(a, b)], "apart": [(b, c), (c, d)]}


def brute_force(n, pairs, weights, together=(), apart=()):
    """Every partition that keeps the pins, and its loss."""
    rows = partitions(n)
    for a, b in together:
        rows = rows[rows[:, a] == rows[:, b]]
    for a, b in apart:
        rows = rows[rows[:, a] != rows[:, b]]
    same = rows[:, pairs[:, 0]] == rows[:, pairs[:, 1]]
    return rows, same @ np.maximum(2.5 - weights, 0) + ~same @ np.maximum(weights - 2.5, 0)


def test_loss_counts_both_kinds_of_conflict_and_skips_noise():
    pairs = [(0, 1), (0, 2), (1, 2), (2, 3), (0, 3)]
    assert loss([0, 0, 1, -1], pairs, [1, 3, np.nan, 4, 4]) == 2
    assert loss([0, 0, 1, -1], pairs, [1, 3, 1, 4, 4], threshold=2) == 2
    assert loss([], [], []) == 0


def test_renumber_orders_by_size_then_first_member():
    assert renumber([7, -1, 3, 9, 9, -1]).tolist() == [1, -1, 2, 0, 0, -1]
    assert renumber([]).tolist() == []


@pytest.mark.parametrize(
    ("n", "pairs", "weights", "labels"),
    [
        (0, [], [], []),
        (2, [], [], [0, 1]),
        (4, [(1, 3)], [4], [1, 0, 2, 0]),
        (3, [(0, 1), (1, 2)], [2.5, 2], [0, 0, 1]),
        (3, [(0, 0), (0, 1), (1, 2)], [4, np.nan, 3], [1, 0, 0]),
    ],
)
def test_only_related_pairs_connect(n, pairs, weights, labels):
    result = cluster(n, pairs, weights)
    assert (result.labels.tolist(), result.loss, result.optimal) == (labels, 0, True)


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("real", [False, True])
def test_agrees_with_brute_force(pinned, real):
    for seed in range(30):
        graph, pins = random_graph(seed, real=real), random_pins(seed) if pinned else {}
        result = cluster(*graph, **pins)
        assert result.optimal
        assert result.loss == result.lower_bound
        assert result.loss == pytest.approx(brute_force(*graph, **pins)[1].min())
        assert all(result.labels[a] == result.labels[b] for a, b in pins.get("together", ()))
        assert all(result.labels[a] != result.labels[b] for a, b in pins.get("apart", ()))


def test_exact_solver_needs_no_help_from_the_heuristic(monkeypatch):
    monkeypatch.setattr(multicut, "descend", lambda graph, labels: labels)
    for seed in range(150):
        graph = random_graph(seed, n=9, real=seed % 3 == 0)
        problem = Problem.of(*graph, 2.5, (), ())
        labels, bound = multicut.solve(problem.graph, np.arange(9), multicut.Budget(multicut.WORK))
        best = brute_force(*graph)[1].min()
        assert loss(labels, *graph[1:]) == pytest.approx(best)
        assert bound * problem.unit == pytest.approx(best, abs=1e-4)


def triangle_program(n, pairs, weights):
    """The optimum from the textbook integer program, with a variable for every two nodes."""
    index = {pair: i for i, pair in enumerate(itertools.combinations(range(n), 2))}
    rows = np.zeros((math.comb(n, 3), 3, len(index)))
    for row, triple in zip(rows, itertools.combinations(range(n), 3), strict=True):
        row[:, [index[pair] for pair in itertools.combinations(triple, 2)]] = 1 - 2 * np.eye(3)
    cost = np.zeros(len(index))
    cost[[index[a, b] for a, b in pairs]] = 2.5 - weights
    constraints = rows.reshape(-1, len(index)), -np.inf, 1
    options = {"mip_rel_gap": 0}
    found = milp(cost, constraints=constraints, integrality=1, bounds=(0, 1), options=options)
    return found.fun + np.maximum(weights - 2.5, 0).sum()


def test_branching_agrees_with_the_textbook_program():
    for seed in range(8):
        graph = random_graph(seed, n=13, real=seed % 2)
        problem = Problem.of(*graph, 2.5, (), ())
        labels, bound = multicut.solve(problem.graph, np.arange(13), multicut.Budget(multicut.WORK))
        assert bound == problem.graph.loss(labels)
        assert loss(labels, *graph[1:]) == pytest.approx(triangle_program(*graph))


def test_the_quick_bound_is_true_and_mostly_tight():
    shares = []
    for seed in range(100):
        graph = random_graph(seed, n=9)
        problem = Problem.of(*graph, 2.5, (), ())
        if best := brute_force(*graph)[1].min():
            shares.append(
                packing.bound(problem.graph, np.arange(9), 10**6)[0] * problem.unit / best
            )
    assert max(shares) == 1
    assert np.mean(shares) > 0.8


def test_a_graph_too_large_to_prove_still_gets_a_bound(monkeypatch):
    graph = random_graph(1, n=18, real=True)
    proved = cluster(*graph)
    monkeypatch.setattr(multicut, "MANY_EDGES", 10)
    monkeypatch.setattr(multicut, "MAX_EDGES", 10)
    result = cluster(*graph)
    assert not result.optimal
    assert proved.loss / 2 < result.lower_bound < proved.loss <= result.loss


def test_a_spent_budget_leaves_a_true_bound():
    graph = random_graph(1, n=16)
    proved = cluster(*graph)
    results = [cluster(*graph, effort=effort) for effort in (0, 1e-6, 1e-5, 1e-4, 1e-3)]
    assert proved.optimal
    assert all(r.lower_bound <= proved.loss <= r.loss for r in results)
    assert all(r.optimal == (r.lower_bound == r.loss) for r in results)
    assert any(0 < r.lower_bound < r.loss for r in results)


def test_never_worse_than_the_start(monkeypatch):
    graph = random_graph(4, n=20)
    best = cluster(*graph)
    monkeypatch.setattr(annealing, "_anneal", lambda graph, labels, *args: labels)
    assert cluster(*graph, effort=0).loss > best.loss
    assert cluster(*graph, effort=0, start=best.labels).loss == best.loss


def test_pins_outrank_the_start_and_the_evidence():
    result = cluster(4, [(0, 1)], [4], together=[(2, 3)], apart=[(1, 0)], start=[0, 0, -1, 1])
    assert (result.labels.tolist(), result.loss, result.optimal) == ([1, 2, 0, 0], 1.5, True)


def test_order_of_edges_and_threads_change_nothing():
    n, pairs, weights = random_graph(2, n=14)
    orders = [np.random.default_rng(seed).permutation(len(pairs)) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda o: cluster(n, pairs[o, ::-1], weights[o]), orders))
    assert {tuple(r.labels) for r in results} == {tuple(cluster(n, pairs, weights).labels)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"together": [(0, 1), (1, 2)], "apart": [(2, 0)]}, "0 and 2 are pinned both"),
        ({"apart": [(0, 3)]}, "from 0 to 2"),
        ({"pairs": [(-1, 1)]}, "from 0 to 2"),
        ({"weights": [1, 2]}, "one finite weight"),
        ({"weights": [np.inf]}, "one finite weight"),
        ({"start": [0]}, "Expected 3 labels"),
    ],
)
def test_bad_input_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        cluster(3, **{"pairs": [(0, 1)], "weights": [4], **change})
