from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support

from lscd_core import metrics

RNG = np.random.default_rng(0)
GOLD = RNG.integers(1, 5, 40).astype(float)
PREDICTED = (GOLD + RNG.normal(0, 1, 40)).round(1)


def test_weights_count_as_copies():
    times = np.random.default_rng(1).integers(4, size=40)
    copies = np.repeat(GOLD, times), np.repeat(PREDICTED, times)
    rho = metrics.weighted_spearman(GOLD, PREDICTED)(times)
    assert rho == pytest.approx(stats.spearmanr(*copies).statistic)
    assert metrics.pearson(GOLD, PREDICTED, times) == pytest.approx(
        stats.pearsonr(*copies).statistic
    )
    expected = precision_recall_fscore_support(*(c > 2 for c in copies), average="binary")[:3]
    assert metrics.precision_recall_f1(GOLD > 2, PREDICTED > 2, times) == pytest.approx(expected)


def test_undefined_figures_are_nan():
    assert np.isnan(metrics.spearman(GOLD, np.ones(40)))
    assert np.isnan(metrics.spearman(np.empty(0), np.empty(0)))
    assert np.isnan(metrics.ordinal_alpha(np.array([4, 4, 2.5]), np.array([4, 4, 1])))
    assert np.isnan(metrics.interval(metrics.bootstrap(np.mean, 4))).all()
    assert np.isnan(metrics.precision_recall_f1(GOLD > 9, GOLD > 9)).all()


def test_fitted_cuts_are_as_good_as_any():
    def alpha(cuts):
        return metrics.ordinal_alpha(GOLD, metrics.to_scale(PREDICTED, cuts))

    best = max(map(alpha, combinations(np.unique(PREDICTED)[::2], 3)))
    assert alpha(metrics.fit_cuts(GOLD, PREDICTED)) >= best - 0.01


def test_a_words_cuts_do_not_depend_on_its_own_gold():
    word = np.arange(40) % 8
    cuts = metrics.cuts_from_other_words(GOLD, PREDICTED, word, 8)
    changed = metrics.cuts_from_other_words(np.where(word == 0, 4, GOLD), PREDICTED, word, 8)
    assert (cuts[0] == changed[0]).all()
    assert (cuts != changed).any()


def test_bootstrap_intervals_and_paired_tests():
    def resampled(values):
        return metrics.bootstrap(lambda weights: np.average(values, weights=weights), 40)

    margin = 1.96 * PREDICTED.std() / np.sqrt(40)
    expected = PREDICTED.mean() - margin, PREDICTED.mean() + margin
    assert metrics.interval(resampled(PREDICTED)) == pytest.approx(expected, abs=0.05)
    assert metrics.paired_p(resampled(PREDICTED + 0.01), resampled(PREDICTED)) < 0.01
    assert metrics.paired_p(resampled(PREDICTED[::-1]), resampled(PREDICTED)) > 0.5
    assert metrics.paired_p(resampled(PREDICTED), resampled(PREDICTED)) == 1
