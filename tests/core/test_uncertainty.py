import itertools
from functools import partial

import numpy as np
import pytest
from scipy.stats import spearmanr

from lscd_core import agreement, change, graph, senses
from lscd_core.agreement import Ratings
from lscd_core.uncertainty import ceiling, intervals, margins, priority
from lscd_core.uncertainty.bootstrap import Interval
from tests.core.test_uncertainty_coverage import Study

ORDINAL = partial(agreement.alpha, level="ordinal")


def judged(n, pairs, *judgments):
    """A graph in which each list of judgments is one annotator's."""
    who = np.repeat(range(len(judgments)), len(pairs))
    ends = np.tile(pairs, (len(judgments), 1))
    return graph.build(n, pairs=ends, annotators=who, judgments=np.ravel(judgments))


def test_estimates_are_the_figures_themselves():
    word, _, _, later = Study("changed", 11, 150).sample(np.random.default_rng(0))
    ratings, means = word.ratings(), (word.pairs, word.weights, ~later, later)
    for found, figure in [
        (intervals.alpha(ratings, word.pairs, level="ordinal"), ORDINAL(ratings.coincidences())),
        (intervals.kappa(ratings, (0, 1), word.pairs), agreement.kappa(ratings.confusions()[0, 1])),
        (intervals.mean_weight(*means), change.mean_weight(*means)),
        (intervals.graded([90, 10], [40, 60]), change.graded([90, 10], [40, 60])),
    ]:
        assert 0 < found.low < found.estimate < found.high
        assert found.estimate == pytest.approx(figure)


def test_pairs_that_share_usages_say_less_than_separate_pairs():
    weights, later = np.repeat([1.0, 4.0] * 5, 10), np.arange(200) >= 100
    sharing = np.array(list(itertools.product(range(10), range(100, 110))))
    separate = np.arange(200).reshape(2, -1).T
    wide, narrow = (intervals.mean_weight(p, weights, ~later, later) for p in (sharing, separate))
    assert narrow.width == pytest.approx(2 * 1.96 * 0.15, rel=0.1)
    assert wide.width > 3 * narrow.width
    assert intervals.mean_weight(sharing[::-1, ::-1], weights[::-1], ~later, later) == wide


def test_unanimous_data_leave_some_doubt():
    later = np.arange(20) >= 10
    found = intervals.mean_weight(np.arange(20).reshape(2, -1).T, np.full(10, 4.0), ~later, later)
    assert (round(found.low, 2), found.high) == (3.07, 4)
    assert intervals.graded([11], [11]).low == 0 < intervals.graded([11], [11]).high
    assert intervals.graded([11, 0], [0, 11]).low < 1


def test_undefined_figures_have_no_interval():
    alone, nobody = judged(3, [(0, 1), (1, 2)], [1, 4]), judged(0, np.zeros((0, 2)), [])
    none = np.zeros(3, dtype=bool)
    for found in [
        intervals.alpha(alone.ratings(), alone.pairs, level="ordinal"),
        intervals.alpha(nobody.ratings(), nobody.pairs, level="ordinal"),
        intervals.alpha(Ratings(*np.zeros((3, 0), dtype=int), 0), level="nominal"),
        intervals.kappa(alone.ratings(), (0, 1), alone.pairs),
        intervals.mean_weight(alone.pairs, alone.weights, none, ~none),
        intervals.graded([3, 1], [0, 0]),
        intervals.graded([], []),
        intervals.over_words([], ORDINAL),
        intervals.over_words(np.zeros((3, 4, 4)), ORDINAL),
    ]:
        assert np.isnan([found.estimate, found.low, found.high]).all()
    few = intervals.mean_weight(alone.pairs, alone.weights, ~none, ~none)
    assert few.estimate == 2.5
    assert np.isnan(few.width)


def test_project_interval_narrows_with_more_words():
    rng = np.random.default_rng(0)
    tables = [Study("changed", 11, 60).sample(rng)[0].ratings().coincidences() for _ in range(80)]
    few, many = (intervals.over_words(tables[:count], ORDINAL) for count in (8, 80))
    assert many.estimate == pytest.approx(ORDINAL(sum(tables)))
    assert many.low < many.estimate < many.high
    assert 2 * many.width < few.width


def test_cluster_margins_are_the_fewest_changes_that_flip():
    grid = np.array(list(itertools.product(range(9), repeat=2)))
    found = margins.change(*grid.T, k=(1, 2), n=(3, 5))
    distance = np.abs(grid[:, None] - grid).sum(axis=2)
    gained, lost = change.gained(*grid.T, k=1, n=5), change.gained(*grid.T[::-1], k=2, n=3)
    for margin, holds in (found.gain, gained), (found.loss, lost):
        assert margin.tolist() == np.where(holds[:, None] != holds, distance, 99).min(1).tolist()


@pytest.mark.parametrize(
    ("first", "second", "margin"),
    [([11], [11], 3), ([11, 0], [9, 2], 1), ([11, 0, 0], [2, 3, 6], 2), ([], [], 3)],
)
def test_margin_of_the_change_label(first, second, margin):
    counts = np.array([first, second], dtype=int)
    assert margins.change(*counts, k=(1, 1), n=(3, 3)).binary == margin


def test_presence_margins():
    counts = {"a": 5, "b": 4, "c": 0, "d": 9}
    assert senses.present(counts) == {"a", "d"}
    assert margins.presence(counts) == {"a": 1, "b": 1, "c": 5, "d": 5}


def test_a_settled_word_needs_nothing():
    word = judged(4, [(0, 1), (2, 3), (0, 2)], [4, 4, 1], [3, 3, 1])
    figures = {"graded": Interval(0.5, 0.4, 0.6), "alpha": Interval(0.3), "margin": 3}
    assert priority.need(word, np.array([0, 0, 1, 1]), **figures) == priority.Need(0, ())


def test_need_gives_its_reasons_weightiest_first():
    word, labels = judged(6, [(0, 1), (2, 3)], [4, 4], [2, 4]), np.array([0, 0, 1, 1, 2, -1])
    plain = priority.need(word, labels)
    assert [(reason.code, reason.figures) for reason in plain.reasons] == [
        ("uncompared", {"n": 1}),
        ("unjudged", {"n": 1}),
    ]
    figures = {"graded": Interval(0.3, 0, 0.6), "compare": Interval(np.nan), "alpha": Interval(0)}
    worse = priority.need(word, labels, **figures, margin=1, label_ties=True)
    codes = [reason.code for reason in worse.reasons]
    assert codes[2:] == ["across", "agreement", "unjudged", "margin", "graded"]
    assert 0 < plain.score < worse.score < 1


def noisy(rng, truth, pairs, annotators, noise):
    said = np.clip(np.rint(truth + rng.normal(0, noise, (annotators, len(truth)))), 1, 4)
    if annotators == 2:
        said[1, len(truth) // 2 :] = np.nan
    return judged(pairs.max() + 1, pairs, *said)


@pytest.mark.parametrize(("annotators", "noise"), [(2, 0.5), (2, 1.0), (3, 1.0), (5, 1.5)])
def test_pair_ceiling_is_what_a_model_that_knows_the_truth_scores(annotators, noise):
    rng = np.random.default_rng(0)
    truth = rng.uniform(1, 4, 3000)
    word = noisy(rng, truth, np.arange(6000).reshape(-1, 2), annotators, noise)
    split = ceiling.halves(word, word.ratings().coincidences())
    expected = spearmanr(truth, word.weights).statistic
    assert ceiling.ceiling(split.weights, [split.step_up]) == pytest.approx(expected, abs=0.05)


def test_word_ceiling_for_compare():
    rng, later = np.random.default_rng(0), np.arange(12) % 2 == 1
    truth, pairs = rng.uniform(2, 3, 300), np.arange(12).reshape(-1, 2)
    words = [noisy(rng, np.full(6, level), pairs, 3, 1.0) for level in truth]
    splits = [ceiling.halves(word, word.ratings().coincidences()) for word in words]
    figures = [ceiling.compare(w, s, ~later, later) for w, s in zip(words, splits, strict=True)]
    found = ceiling.ceiling(np.stack(figures, axis=-1), [split.step_up for split in splits])
    expected = spearmanr(truth, [word.weights.mean() for word in words]).statistic
    assert found == pytest.approx(expected, abs=0.08)


def test_word_ceiling_for_graded_change_falls_with_noise():
    rng, later = np.random.default_rng(0), np.arange(12) >= 6
    pairs, found = np.column_stack(np.triu_indices(12, 1)), []
    for noise in (0, 6):
        figures = []
        for new in range(7):
            sense = np.arange(12) >= 12 - new
            word = noisy(rng, np.where(np.equal(*sense[pairs].T), 4, 1), pairs, 4, noise)
            split = ceiling.halves(word, word.ratings().coincidences())
            figures.append(ceiling.graded(ceiling.clusterings(word, split), ~later, later))
        found.append(ceiling.ceiling(np.stack(figures, axis=-1), [2]))
    assert found[0] == pytest.approx(1)
    assert 0 < found[1] < 0.95


def test_one_annotator_sets_no_ceiling():
    word = judged(4, [(0, 1), (1, 2), (2, 3)], [1, 3, 4])
    split = ceiling.halves(word, word.ratings().coincidences())
    assert np.isnan(ceiling.ceiling(split.weights, [split.step_up]))
    assert np.isnan(
        ceiling.graded(ceiling.clusterings(word, split), *np.eye(2, 4, dtype=bool))
    ).all()
