import numpy as np
import pytest

from lscd_core.clustering import ties
from lscd_core.clustering.correlation import cluster
from tests.core.test_clustering import brute_force, random_graph, random_pins


def joined(labellings, pairs):
    return [tuple(row) for row in labellings[:, pairs[:, 0]] == labellings[:, pairs[:, 1]]]


@pytest.mark.parametrize("pinned", [False, True])
def test_finds_exactly_the_ties_that_brute_force_finds(pinned):
    tied = 0
    for seed in range(40):
        (n, pairs, weights), pins = random_graph(seed), random_pins(seed) if pinned else {}
        result = cluster(n, pairs, weights, **pins)
        found = ties.find(n, pairs, weights, result, **pins)
        rows, losses = brute_force(n, pairs, weights, **pins)
        expected = set(joined(rows[losses == losses.min()], pairs))
        assert found.complete
        assert found.labellings[0].tolist() == result.labels.tolist()
        assert sorted(joined(found.labellings, pairs)) == sorted(expected)
        if not pinned:
            assert sum(joined(found.labellings, pairs)[0]) == max(map(sum, expected))
        tied += len(expected) > 1
    assert tied > 10


def test_an_undecided_usage_makes_the_label_uncertain():
    # Usage 4 is as close to the old sense (0, 1) as to the new one (2, 3).
    pairs = [(0, 1), (2, 3), (0, 2), (0, 3), (1, 2), (1, 3), (0, 4), (2, 4)]
    graph = 5, pairs, [4, 4, 1, 1, 1, 1, 3, 3]
    earlier = np.array([True, False, False, False, False])
    found = ties.find(*graph, cluster(*graph))
    spread = found.change_range(earlier, ~earlier, k=(0, 0), n=(3, 3))
    assert (spread.gain, spread.loss, spread.binary) == ({False, True}, {False}, {False, True})
    assert spread.graded == pytest.approx((0.55792, 0.74081), abs=1e-5)


def test_too_many_ties_are_sampled():
    graph = 40, np.arange(40).reshape(-1, 2), np.full(20, 2.5)
    found = ties.find(*graph, cluster(*graph))
    assert not found.complete
    assert 1000 < len(found.labellings) <= ties.MAX_LABELLINGS + ties.MAX_ROUNDS + 1


def test_without_a_proof_the_search_is_incomplete():
    graph = random_graph(1, n=12)
    assert not ties.find(*graph, cluster(*graph, effort=0)).complete


@pytest.mark.parametrize("n", [0, 3])
def test_no_evidence_is_no_tie(n):
    found = ties.find(n, [], [], cluster(n, [], []))
    assert (found.labellings.tolist(), found.complete) == ([list(range(n))], True)
