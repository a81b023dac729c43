"""How well predictions match the gold, and how far that figure can be trusted.

An undefined figure is nan. `weights` says how often each item counts, which is how a bootstrap
resample is scored without copying it.
"""

from collections.abc import Callable

import krippendorff
import numpy as np
from numpy.typing import ArrayLike

from lscd_core import agreement
from lscd_core.arrays import Bools, Floats, Ints, crosstab
from lscd_core.graph import SCALE

RESAMPLES = 1000
MIN_WORDS = 5
CUT_CANDIDATES = 100


def pearson(gold: Floats, predicted: Floats, weights: Floats | None = None) -> float:
    """Pearson's r; undefined if either side has only one value."""
    weights = np.ones(len(gold)) if weights is None else weights
    counted = weights > 0
    if not counted.any() or np.ptp(gold[counted]) == 0 or np.ptp(predicted[counted]) == 0:
        return np.nan
    x, y = (v - np.average(v, weights=weights) for v in (gold, predicted))
    return float(weights @ (x * y) / np.sqrt((weights @ x**2) * (weights @ y**2)))


def weighted_spearman(gold: Floats, predicted: Floats) -> Callable[[Floats], float]:
    """Spearman's ρ as a function of the weights. The items are sorted only once."""
    levels = [np.unique(values, return_inverse=True)[1] for values in (gold, predicted)]

    def rho(weights: Floats) -> float:
        tied = [np.bincount(level, weights) for level in levels]
        x, y = ((np.cumsum(n) - n / 2)[level] for n, level in zip(tied, levels, strict=True))
        return pearson(x, y, weights)

    return rho


def spearman(gold: Floats, predicted: Floats) -> float:
    """Spearman's ρ, with ties sharing their mean rank."""
    return weighted_spearman(gold, predicted)(np.ones(len(gold)))


def ordinal_alpha(gold: Floats, labels: Ints) -> float:
    """Krippendorff's ordinal α between gold and predicted DURel labels.

    Gold medians that fall between two points of the scale are left out.
    """
    both = np.stack([gold, labels])[:, np.isin(gold, SCALE)]
    if len(np.unique(both)) < 2:
        return np.nan
    return float(krippendorff.alpha(both, value_domain=SCALE, level_of_measurement="ordinal"))


def to_scale(similarities: Floats, cuts: ArrayLike) -> Ints:
    """DURel labels: 1 below the first of three rising cuts, up to 4 from the last."""
    return np.digitize(similarities, np.asarray(cuts)) + 1


def fit_cuts(gold: Floats, similarities: Floats) -> Floats:
    """Three cuts that maximise ordinal α, or three nan if the gold has under two labels.

    It starts from the cuts that reproduce the gold's distribution, and moves one at a time
    among the similarities' percentiles until none improves.
    """
    whole = np.isin(gold, SCALE)
    category, similarities = gold[whole].astype(np.int64) - 1, similarities[whole]
    if len(np.unique(category)) < 2:
        return np.full(3, np.nan)
    shares = np.cumsum(np.bincount(category, minlength=4))[:3] / len(category)
    candidates = np.unique(np.quantile(similarities, [*np.linspace(0, 1, CUT_CANDIDATES), *shares]))
    # Row i counts the gold labels of the items below candidate i; the last row counts them all.
    below = crosstab(np.digitize(similarities, candidates), category, (len(candidates) + 1, 4))
    below = below.cumsum(axis=0)

    def alpha(cuts: tuple[int, ...]) -> float:
        confusion = np.diff(below[[*cuts, -1]], axis=0, prepend=0).astype(np.float64)
        return agreement.alpha(confusion + confusion.T, level="ordinal")

    best = tuple(np.searchsorted(candidates, np.quantile(similarities, shares)).tolist())
    while True:
        moves = (
            tuple(sorted((*best[:i], cut, *best[i + 1 :])))
            for i in range(3)
            for cut in range(len(candidates))
        )
        if alpha(moved := max(moves, key=alpha)) <= alpha(best):
            return candidates[list(best)]
        best = moved


def precision_recall_f1(
    gold: Bools, predicted: Bools, weights: Floats | None = None
) -> tuple[float, float, float]:
    """The three scores of the positive class, each undefined where its denominator is 0."""
    weights = np.ones(len(gold)) if weights is None else weights
    hits, claimed, true = (weights[mask].sum() for mask in (gold & predicted, predicted, gold))
    with np.errstate(invalid="ignore"):
        return float(hits / claimed), float(hits / true), float(2 * hits / (claimed + true))


def bootstrap(score: Callable[[Floats], float], words: int) -> Floats:
    """The score of each of 1,000 resamples, given how often each word is in the resample.

    Words are resampled whole, because a word's items are not independent. The resamples depend
    only on the number of words, so those of two models on the same words are paired. All are nan
    with fewer than five words, which say too little about how words vary.
    """
    if words < MIN_WORDS:
        return np.full(RESAMPLES, np.nan)
    draws = np.random.default_rng(0).multinomial(words, np.full(words, 1 / words), size=RESAMPLES)
    return np.array([score(counts) for counts in draws.astype(np.float64)])


def interval(resampled: Floats) -> tuple[float, float]:
    """The central 95% of the defined bootstrap scores."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.quantile(defined, [0.025, 0.975])
    return float(low), float(high)


def paired_p(first: Floats, second: Floats) -> float:
    """The two-sided p-value that two models score alike, from their paired bootstrap scores."""
    differences = first - second
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return np.nan
    tail = min(np.sum(differences <= 0), np.sum(differences >= 0))
    return min(1.0, 2 * (int(tail) + 1) / (len(differences) + 1))


def word_folds(words: int, folds: int) -> Ints:
    """A fold for each of some words, mixed but always the same."""
    return np.random.default_rng(0).permutation(words) % folds


def cuts_from_other_words(gold: Floats, similarities: Floats, word: Ints, words: int) -> Floats:
    """(words, 3): cuts for each word, fitted on four fifths of the words and never on itself."""
    fold = word_folds(words, 5)
    others = (fold[word] != held_out for held_out in range(5))
    return np.array([fit_cuts(gold[kept], similarities[kept]) for kept in others])[fold]
