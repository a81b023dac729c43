from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom

from lscd_core import senses


@pytest.mark.parametrize("minimum", [1, 5, 400])
@pytest.mark.parametrize("instances", [0, 4, 5, 22, 134, 8000, 10**6])
def test_the_chance_of_missing_a_sense_is_binomial(instances, minimum):
    expected = binom.cdf(minimum - 1, instances, 0.05)
    assert senses.miss_chance(instances, minimum=minimum) == pytest.approx(expected, abs=1e-9)


def test_an_absence_needs_134_instances():
    assert [senses.too_few(n) for n in (22, 133, 134)] == [True, True, False]


def test_a_sense_returns_only_after_a_known_absence():
    assert senses.returns([True, False, None, True])
    assert not senses.returns([True, None, True])
    assert not senses.returns([False, True, False])


def test_wic_pairs_are_distinct_balanced_and_repeatable():
    labels = np.random.default_rng(0).choice(list("abcd"), 300, p=[0.9, 0.05, 0.04, 0.01]).tolist()
    pairs = senses.wic_pairs(labels, limit=200)
    assert len(set(pairs)) == 200 and all(i < j for i, j in pairs)
    assert sum(labels[i] == labels[j] for i, j in pairs) == 100
    assert pairs == senses.wic_pairs(labels, limit=200)
    assert (
        senses.wic_pairs(list("aaa")) == senses.wic_pairs(list("abc")) == senses.wic_pairs([]) == []
    )


def test_every_wic_pair_of_a_kind_is_equally_likely():
    labels = list("abacab")
    drawn = Counter(p for seed in range(1100) for p in senses.wic_pairs(labels, limit=2, seed=seed))
    for i, j in combinations(range(6), 2):
        assert drawn[i, j] == pytest.approx(275 if labels[i] == labels[j] else 100, rel=0.35)
