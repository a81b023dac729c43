"""Each measure against its formula, written out pair by pair."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import distance
from scipy.spatial.distance import cosine

from lscd_core import spaces
from lscd_core.measures import binary, clusters, pairs, transport, vectors

RNG = np.random.default_rng(0)
P, Q = RNG.normal(1, 1, (5, 4)), RNG.normal(0.3, 2, (7, 4))
BOTH = np.concatenate([P, Q])
COSTS = distance.cdist(P, Q, "cosine")


def apd(p, q):
    return np.mean([cosine(a, b) for a, b in product(p, q)])


def centre(p):
    return np.mean([a / np.linalg.norm(a) for a in p], axis=0)


def variation(p):
    return np.mean([cosine(a, centre(p)) for a in p])


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        (vectors.apd, apd(P, Q)),
        (vectors.apd_old, apd(P, P)),
        (vectors.apd_new, apd(Q, Q)),
        (vectors.apd_old_new, (apd(P, P) + apd(Q, Q)) / 2),
        (vectors.apd_direction, cosine(centre(P), centre(Q))),
        (vectors.apd_magnitude, 1 - np.linalg.norm(centre(P)) * np.linalg.norm(centre(Q))),
        (vectors.apd_combined, apd(BOTH, BOTH)),
        (vectors.variance, variation(BOTH)),
        (vectors.div, abs(variation(P) - variation(Q))),
        (vectors.prt, cosine(P.mean(0), Q.mean(0))),
        (vectors.apd_prt, (apd(P, Q) + cosine(P.mean(0), Q.mean(0))) / 2),
    ],
)
def test_vector_measures(measure, expected):
    assert measure(P, Q) == pytest.approx(expected)


def test_apd_is_direction_times_magnitude_and_sees_change_where_there_is_none():
    parts = (1 - vectors.apd_direction(P, Q)) * (1 - vectors.apd_magnitude(P, Q))
    assert 1 - parts == pytest.approx(vectors.apd(P, Q))
    assert vectors.apd(P, P) > 0.1
    assert transport.cost(distance.cdist(P, P, "cosine")) == pytest.approx(0)


def test_pair_measures():
    def within(p):
        return np.mean([cosine(a, b) for a, b in combinations(p, 2)])

    every = pairs.every_pair(len(BOTH))
    given = 1 - spaces.similarities(BOTH, every), every >= len(P)
    assert pairs.apd(*given) == pytest.approx(apd(P, Q))
    assert pairs.diasense(*given) == pytest.approx(apd(P, Q) - within(BOTH))
    assert pairs.jsddot(*given) == pytest.approx(within(BOTH) - (within(P) + within(Q)) / 2)
    assert np.isnan(pairs.apd(np.ones(1), np.array([[True, True]])))


def test_random_pairs_are_distinct_pairs():
    drawn = {tuple(pair) for pair in pairs.random_pairs(9, 35, RNG).tolist()}
    assert len(drawn) == 35
    assert drawn < set(combinations(range(9), 2))
    across = {tuple(pair) for pair in pairs.random_compare_pairs(3, 4, 11, RNG).tolist()}
    assert len(across) == 11
    assert across < set(product(range(3), range(3, 7)))


def test_exact_transport_is_the_best_matching():
    square = COSTS[:, :5]
    best = min(square[range(5), order].mean() for order in permutations(range(5)))
    assert transport.cost(square) == pytest.approx(best)


def test_the_entropic_plan_minimises_its_objective():
    costs = COSTS[:2, :2]

    def plan(x):
        return np.array([[x[0], 0.5 - x[0]], [0.5 - x[0], x[0]]])

    def objective(x):
        return (plan(x) * (costs + 0.3 * np.log(plan(x)))).sum()

    best = minimize(objective, [0.25], bounds=[(1e-6, 0.5 - 1e-6)]).x
    assert transport.plan(costs, regularisation=0.3) == pytest.approx(plan(best), abs=1e-4)


def test_transport_rises_from_the_exact_cost_to_apd():
    found = [transport.cost(COSTS, regularisation=r) for r in (0, 0.004, 0.1, 1, 1e4)]
    assert found == sorted(found)
    assert found[1] == pytest.approx(found[0], abs=1e-3)
    assert found[-1] == pytest.approx(apd(P, Q), abs=1e-4)


@pytest.mark.parametrize("regularisation", [0, 0.01])
def test_an_unfinished_plan_is_an_error(monkeypatch, regularisation):
    monkeypatch.setattr(transport, "MAX_ITERATIONS", 1)
    monkeypatch.setattr(transport, "MAX_SINKHORN_ITERATIONS", 1)
    with pytest.raises(transport.NotConverged):
        transport.plan(COSTS, regularisation=regularisation)


def test_cluster_measures():
    labels, later = np.array([0] * 5 + [0, 0, 1, 1, 1, 1, 1]), np.arange(12) >= 5
    jsd = distance.jensenshannon([5, 0], [2, 5], base=2)
    assert clusters.jsd(labels, ~later, later) == pytest.approx(jsd)
    moved = 2 / 7 * cosine(P.mean(0), Q[:2].mean(0)) + 5 / 7 * cosine(P.mean(0), Q[2:].mean(0))
    assert clusters.wasserstein(labels, ~later, later, vectors=BOTH) == pytest.approx(moved)
    assert binary.by_clusters(labels, ~later, later)
    assert binary.by_clusters(labels, later, ~later)
    assert not binary.by_clusters(np.arange(12) % 2, ~later, later)


def test_the_binary_threshold_is_a_tenth_of_a_deviation_above_the_mean():
    scores = np.array([-10, -1, -0.3, 0.3, 1, 10])
    assert binary.by_threshold(scores).tolist() == [False] * 4 + [True] * 2


@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("cosine", lambda a, b: 1 - cosine(a, b)),
        ("dot", np.dot),
        ("euclidean", lambda a, b: -distance.euclidean(a, b)),
        ("manhattan", lambda a, b: -distance.cityblock(a, b)),
    ],
)
def test_similarities_across_blocks(kind, formula):
    many, chosen = RNG.normal(size=(1600, 3)), RNG.integers(1000, size=(50, 2))
    expected = [formula(*many[pair]) for pair in chosen]
    assert spaces.similarities(many, chosen, kind=kind) == pytest.approx(expected)


def test_smoothing_adds_the_mean_of_the_nearest_others():
    units = vectors.unit(BOTH)
    nearest = np.argsort(-units @ units.T, axis=1)[:, 1:4]
    assert spaces.smooth(BOTH, 0.25) == pytest.approx(units + units[nearest].mean(axis=1))
