import numpy as np
import pytest

from lscd_core.clustering import spectral
from lscd_core.clustering.methods import METHODS

TRUTH = np.repeat([0, 1, 2], [30, 20, 10])
methods = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def similarities(noise):
    rng = np.random.default_rng(0)
    pairs = np.column_stack(np.triu_indices(len(TRUTH), 1))
    pairs = pairs[rng.random(len(pairs)) < 0.7]
    same = TRUTH[pairs[:, 0]] == TRUTH[pairs[:, 1]]
    return pairs, np.where(same, 0.7, 0.3) + rng.normal(0, noise, len(pairs))


@methods
def test_finds_planted_senses(method):
    assert method(60, *similarities(0.1), threshold=0.5).tolist() == TRUTH.tolist()


@methods
def test_one_sense_stays_whole(method):
    pairs = np.column_stack(np.triu_indices(25, 1))
    weights = np.random.default_rng(0).choice([3, 3.5, 4], len(pairs))
    assert not method(25, pairs, weights).any()


@methods
def test_same_seed_same_clusters_in_any_order(method):
    pairs, weights = similarities(0.6)
    forward = method(60, pairs, weights, threshold=0.5, seed=3)
    backward = method(60, pairs[::-1, ::-1], weights[::-1], threshold=0.5, seed=3)
    assert forward.tolist() == backward.tolist()


@methods
def test_empty_graphs_and_isolated_usages(method):
    assert method(0, [], []).tolist() == []
    assert method(2, [], []).tolist() == [0, 1]
    assert method(4, [(1, 2)], [4]).tolist() == [1, 0, 0, 2]
    assert method(5, [(0, 1), (2, 3)], [4, 3]).tolist() == [0, 0, 1, 1, 2]


def test_sparse_eigenvectors_serve_as_well(monkeypatch):
    monkeypatch.setattr(spectral, "MAX_DENSE", 20)
    assert spectral.cluster(60, *similarities(0.12), threshold=0.5).tolist() == TRUTH.tolist()
