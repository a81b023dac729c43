"""The best score that a model can expect, given how much the annotators disagree."""

import numpy as np

from lscd_core.uncertainty import ceiling as split_half
from lscd_site.modeling.engine.data import Dataset, Progress, Word


def ceiling(task: str, dataset: Dataset, lemmas: set[str], progress: Progress) -> float:
    """For word in context, COMPARE and graded change on some words; otherwise nan."""
    judged = [(word, word.graph) for word in dataset.words if word.graph and word.lemma in lemmas]
    if task not in ("wic", "compare", "graded") or not judged:
        return np.nan
    coincidences = np.sum([graph.ratings().coincidences() for _, graph in judged], axis=0)
    if not coincidences.any():
        return np.nan
    figures, step_ups = [], []
    for done, (word, graph) in enumerate(judged):
        progress("Estimating the human ceiling", done / len(judged))
        halves = split_half.halves(graph, coincidences)
        step_ups.append(halves.step_up)
        if task == "wic":
            figures.append(halves.weights)
        elif task == "compare":
            figures += [split_half.compare(graph, halves, *two)[..., None] for two in _masks(word)]
        else:
            labels = split_half.clusterings(graph, halves, threshold=dataset.threshold)
            figures += [split_half.graded(labels, *two)[..., None] for two in _masks(word)]
    return split_half.ceiling(np.concatenate(figures, axis=-1), step_ups) if figures else np.nan


def _masks(word: Word) -> list[tuple]:
    return [(word.periods == a, word.periods == b) for a, b in word.period_pairs()]
