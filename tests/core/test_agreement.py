"""Our matrix formulas against the libraries' own."""

import krippendorff
import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score

from lscd_core import agreement, change, graph, sampling


def ratings(table):
    annotator, item = np.nonzero(~np.isnan(table))
    return agreement.Ratings(item, annotator, table[annotator, item].astype(int), 4)


@pytest.mark.parametrize("values", [[0, 1, 2, 3], [0, 1, 3]], ids=["all values", "one unused"])
@pytest.mark.parametrize("level", ["ordinal", "nominal"])
def test_alpha(values, level):
    table = np.random.default_rng(0).choice([*values, np.nan], (4, 60))
    expected = krippendorff.alpha(table, level_of_measurement=level)
    assert agreement.alpha(ratings(table).coincidences(), level=level) == pytest.approx(expected)


def test_spearman_and_kappa():
    table = np.random.default_rng(1).integers(0, 4, (3, 80)).astype(float)
    confusion = ratings(table).confusions()[0, 2]
    assert agreement.spearman(confusion) == pytest.approx(spearmanr(table[0], table[2]).statistic)
    for weights in (None, "linear", "quadratic"):
        expected = cohen_kappa_score(table[0], table[2], weights=weights)
        assert agreement.kappa(confusion, weights=weights) == pytest.approx(expected)


def test_graded_change_is_the_jensen_shannon_distance():
    assert change.graded([5, 1, 0], [1, 2, 4]) == pytest.approx(
        jensenshannon([5, 1, 0], [1, 2, 4], 2)
    )
    assert np.isnan(change.graded([0, 0], [1, 2]))


def test_thresholds_round_half_to_even():
    assert [change.RARE.at(n) for n in (10, 150, 250, 900)] == [1, 2, 2, 3]
    assert [change.FREQUENT.at(n) for n in (11, 35, 45, 100)] == [3, 4, 4, 5]


def test_weights_are_medians_of_annotators_medians_without_zeros():
    found = graph.build(
        4,
        pairs=[(0, 1), (1, 0), (0, 1), (0, 1), (1, 2), (1, 2), (0, 1)],
        annotators=[0, 0, 0, 1, 0, 1, 2],
        judgments=[4, 3, 0, 1, 0, 2, np.nan],
    )
    assert found.weights.tolist() == [2.25, 2]
    assert found.noise.tolist() == [False, False, True, False]


def test_drawing_every_pair_gives_each_once():
    rng, usages = np.random.default_rng(0), np.array([9, 3, 5, 7, 1])
    drawn = sampling.within(usages, 99, rng).tolist()
    assert sorted(drawn) == [[a, b] for a in sorted(usages) for b in sorted(usages) if a < b]
    matched = sampling.matched([usages[:3], usages[3:]], 99, rng)
    assert len(set(matched.ravel())) == matched.size == 4
