"""Sense classifiers that learn from a word's own labelled instances."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import hstack
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline

from lscd_core import senses
from lscd_core.arrays import Ints
from lscd_site.modeling.engine.data import Dataset, Word
from lscd_site.modeling.engine.recipes import Recipe

NEARBY = 30
"""Characters on each side of the target that also count on their own."""


def _ngrams(word: Word, recipe: Recipe) -> tuple[Any, Any]:
    texts = [usage.text for usage in word.usages]
    contexts = [text.context for text in texts]
    near = [context[max(start - NEARBY, 0) : end + NEARBY] for context, start, end in texts]
    counts = [
        HashingVectorizer(analyzer=unit, ngram_range=sizes, alternate_sign=False).transform(source)
        for source in (contexts, near)
        for unit, sizes in (("word", (1, 2)), ("char_wb", (3, 5)))
    ]
    features = hstack(counts, format="csr")
    # An n-gram that occurs in one usage cannot help to label another.
    shared = np.bincount(features.indices, minlength=features.shape[1]) > 1
    shared[0] = True
    classifier = LogisticRegression(
        alpha=0.1, class_weight="balanced", solver="newton-cg", tol=1e-3
    )
    return features[:, shared], make_pipeline(TfidfTransformer(), classifier)


def _guess(strategy: str) -> Callable[[Word, Recipe], tuple[Any, Any]]:
    return lambda word, recipe: (
        np.zeros((len(word.usages), 1)),
        DummyClassifier(strategy=strategy, random_state=recipe.seed),
    )


CLASSIFIERS = {"ngrams": _ngrams, "majority": _guess("most_frequent"), "random": _guess("uniform")}
"""Each gives the word's features, made without labels, and an estimator to fit on them."""


def label(word: Word, recipe: Recipe) -> list[str | None]:
    """A sense for each usage, from a model that has seen no label of that text.

    Labelled usages are predicted out of fold, and the others from all labels. The answer is None
    where there is nothing to learn from.
    """
    if word.training is not None:
        unknown = [replace(usage, sense=None) for usage in word.usages]
        return _label(Word(word.lemma, word.training + unknown), recipe, 0)[len(word.training) :]
    return _label(word, recipe, recipe.folds)


def _label(word: Word, recipe: Recipe, count: int) -> list[str | None]:
    gold = np.array([usage.sense for usage in word.usages], dtype=object)
    labelled = np.array([sense is not None for sense in gold])
    predicted = np.full(len(gold), None, dtype=object)
    if not labelled.any():
        return predicted.tolist()
    features, estimator = CLASSIFIERS[recipe.system](word, recipe)
    known = np.flatnonzero(labelled)
    for train, test in [
        *folds(word, known, count, recipe.seed),
        (known, np.flatnonzero(~labelled)),
    ]:
        if len(set(gold[train])) == 1:
            predicted[test] = gold[train[0]]
        elif len(test):
            predicted[test] = estimator.fit(features[train], gold[train]).predict(features[test])
    return predicted.tolist()


def folds(word: Word, among: Ints, count: int, seed: int) -> list[tuple[Ints, Ints]]:
    """Training and test usages. Texts alike but for case, spaces or punctuation stay together."""
    texts = ["".join(filter(str.isalnum, word.usages[i].text.context.casefold())) for i in among]
    groups = np.unique(np.array(texts, dtype=object), return_inverse=True)[1]
    count = min(count, len(set(texts)))
    if count < 2:
        return []
    splitter = GroupKFold(count, shuffle=True, random_state=seed)
    return [(among[train], among[test]) for train, test in splitter.split(among, groups=groups)]


def changes(dataset: Dataset, word: Word, labels: list[str | None]) -> dict[tuple[int, int], str]:
    """NC, SA, SR or SA,SR for every two periods, by the rule that makes the gold."""
    counts: dict[int, Counter[str]] = {usage.period: Counter() for usage in word.usages}
    for usage, sense in zip(word.usages, labels, strict=True):
        if sense is not None:
            counts[usage.period][sense] += 1
    present = {
        p: senses.present(found, minimum=dataset.sense_minimum) for p, found in counts.items()
    }
    return {
        (a, b): change.labels
        for a, b in word.period_pairs()
        if (change := senses.change(present[a], present[b]))
    }
