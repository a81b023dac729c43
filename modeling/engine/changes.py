"""Graded and binary change of each word between every two periods."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lscd_core.arrays import Bools, Floats, Ints
from lscd_core.measures import binary, transport, vectors
from lscd_site.modeling.engine import induction, pairing
from lscd_site.modeling.engine.data import Dataset, Progress, Word
from lscd_site.modeling.engine.measures import MEASURES
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.engine.relatedness import Relatedness

PLAN_COLUMNS = ["lemma", "grouping", "identifier", "cost", "source", "share", "nearest"]


@dataclass(frozen=True)
class Span:
    """A word in two periods."""

    word: Word
    grouping: str
    first: Bools
    second: Bools

    @property
    def groups(self) -> list[Ints]:
        return [np.flatnonzero(self.first), np.flatnonzero(self.second)]


def spans(dataset: Dataset) -> list[Span]:
    return [
        Span(word, dataset.grouping(a, b), word.periods == a, word.periods == b)
        for word in dataset.words
        for a, b in word.period_pairs()
    ]


def graded(dataset: Dataset, model: Relatedness, recipe: Recipe, progress: Progress) -> Floats:
    """The recipe's measure for each of the `spans`."""
    measure = MEASURES[recipe.measure]
    clustered = measure.reads in ("clusters", "centroids")
    labels = induction.induce(dataset, model, recipe, progress) if clustered else {}
    linear = (recipe.system, recipe.measure, recipe.similarity) == ("vectors", "apd", "cosine")
    linear &= recipe.pair_sample in ("auto", "all") and not recipe.thresholds

    def score(span: Span) -> float:
        word = span.word
        if measure.reads == "vectors" or linear:
            own = model.vectors[word.lemma]
            return (vectors.apd if linear else measure.compute)(own[span.first], own[span.second])
        if measure.reads == "pairs":
            pairs = pairing.among(word, recipe, span.groups, across=recipe.measure == "apd")
            return measure.compute(model.distances(word, pairs), span.second[pairs])
        if measure.reads == "costs":
            return measure.compute(_costs(span, model), regularisation=recipe.regularisation)
        more = {"vectors": model.vectors[word.lemma]} if measure.reads == "centroids" else {}
        return measure.compute(labels[word.lemma], span.first, span.second, **more)

    return np.array([score(span) for span in _reported(dataset, "Measuring change", progress)])


def from_clusters(
    dataset: Dataset, model: Relatedness, recipe: Recipe, progress: Progress
) -> Floats:
    labels = induction.induce(dataset, model, recipe, progress)
    return np.array(
        [binary.by_clusters(labels[s.word.lemma], s.first, s.second) for s in spans(dataset)], float
    )


def by_frequency(dataset: Dataset) -> Floats:
    """The absolute log ratio of the word's shares of its periods' usages."""
    totals = Counter(usage.period for word in dataset.words for usage in word.usages)

    def share(span: Span, among: Bools) -> float:
        return among.sum() / totals[span.word.periods[among][0]]

    return np.array([abs(np.log(share(s, s.second) / share(s, s.first))) for s in spans(dataset)])


def thresholded(dataset: Dataset, scores: Floats, recipe: Recipe) -> Floats:
    """1 or 0, with a threshold of its own for every two periods; nan stays nan."""
    groupings, labels = np.array([span.grouping for span in spans(dataset)]), scores.copy()
    defined = ~np.isnan(scores)
    for grouping in np.unique(groupings[defined]):
        rows = defined & (groupings == grouping)
        labels[rows] = binary.by_threshold(scores[rows], deviations=recipe.deviations)
    return labels


def alone(dataset: Dataset) -> Bools:
    """The `spans` whose two periods no other word has, so that no threshold can be set for them."""
    groupings = [span.grouping for span in spans(dataset)]
    words = Counter(groupings)
    return np.array([words[grouping] == 1 for grouping in groupings])


def plans(dataset: Dataset, model: Relatedness, recipe: Recipe, progress: Progress) -> pd.DataFrame:
    """For every later usage: what it costs to reach, the earlier usage that sends it most, that
    one's share, and the distance to the nearest earlier usage. The costs average to the measure."""
    rows = []
    for span in _reported(dataset, "Tracing transport", progress):
        costs = _costs(span, model)
        shares = transport.plan(costs, regularisation=recipe.regularisation)
        shares /= shares.sum(axis=0)
        earlier, later = ([span.word.usages[i].identifier for i in group] for group in span.groups)
        rows += [
            (span.word.lemma, span.grouping, name, s @ c, earlier[s.argmax()], s.max(), c.min())
            for name, s, c in zip(later, shares.T, costs.T, strict=True)
        ]
    return pd.DataFrame(rows, columns=PLAN_COLUMNS)


def _costs(span: Span, model: Relatedness) -> Floats:
    earlier, later = span.groups
    pairing.refuse_too_many(span.word, len(earlier) * len(later))
    pairs = np.column_stack([np.repeat(earlier, len(later)), np.tile(later, len(earlier))])
    return model.distances(span.word, pairs).reshape(len(earlier), len(later))


def _reported(dataset: Dataset, stage: str, progress: Progress) -> Iterator[Span]:
    every = spans(dataset)
    for done, span in enumerate(every):
        progress(stage, done / len(every))
        yield span
