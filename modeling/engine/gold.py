"""A dataset's gold as tables with the same keys as the predictions, and a column `gold`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lscd_core import graph, senses
from lscd_site.modeling.engine.data import Dataset, Word
from lscd_site.modeling.engine.tasks import TASKS


def completed(dataset: Dataset) -> Dataset:
    """A dataset with no judged pair gets gold for pairs and change from its sense labels.

    Two usages are then identical or unrelated, in a sample with as many of each. COMPARE cannot
    be read from such a sample.
    """
    labelled = any(usage.sense for word in dataset.words for usage in word.usages)
    if not labelled or any(word.graph for word in dataset.words):
        return dataset
    return replace(dataset, words=[*map(_from_senses, dataset.words)], from_senses=True)


def _from_senses(word: Word) -> Word:
    at = [number for number, usage in enumerate(word.usages) if usage.sense]
    labels = [word.usages[number].sense for number in at]
    drawn = senses.wic_pairs(labels, limit=min(len(labels), senses.MAX_WIC_PAIRS))
    judged = graph.build(
        len(word.usages),
        pairs=[(at[a], at[b]) for a, b in drawn],
        annotators=[0] * len(drawn),
        judgments=[4 if labels[a] == labels[b] else 1 for a, b in drawn],
    )
    changes = {
        two: replace(c, graded=c.sense_graded, binary=c.senses != "NC" if c.senses else None)
        for two, c in word.changes.items()
    }
    return replace(word, graph=judged if drawn else None, changes=changes)


def table(task: str, dataset: Dataset) -> pd.DataFrame:
    """For `wic` there is also `group`: earlier, later, compare, or other."""
    columns = [*TASKS[task].keys, "gold", *["group"] * (task == "wic")]
    rows = [(word.lemma, *row) for word in dataset.words for row in _rows(task, dataset, word)]
    return pd.DataFrame(rows, columns=columns).dropna().infer_objects()


def unordered(pairs: pd.DataFrame) -> pd.DataFrame:
    """The table with each pair's identifiers in alphabetical order."""
    a, b = pairs["identifier1"], pairs["identifier2"]
    return pairs.assign(identifier1=a.where(a <= b, b), identifier2=b.where(a <= b, a))


def _rows(task: str, dataset: Dataset, word: Word) -> Iterator[tuple]:
    usages, periods = word.usages, dataset.periods
    if task == "wic":
        yield from _pairs(dataset, word)
    elif task == "wsi":
        if any(usage.cluster is not None for usage in usages):
            clustered = (usage for usage in usages if usage.cluster not in (None, graph.NOISE))
            yield from ((usage.identifier, str(usage.cluster)) for usage in clustered)
        else:
            yield from ((usage.identifier, usage.sense) for usage in usages)
    elif task == "wsd":
        yield from ((usage.identifier, dataset.period_of(usage), usage.sense) for usage in usages)
    elif task == "change":
        yield from ((periods[a], periods[b], c.senses) for (a, b), c in word.changes.items())
    else:
        yield from ((dataset.grouping(*two), getattr(c, task)) for two, c in word.changes.items())


def _pairs(dataset: Dataset, word: Word) -> Iterator[tuple]:
    if word.graph is None:
        return
    first, second = word.periods[word.graph.pairs].T
    last = len(dataset.periods) - 1
    groups = np.select(
        [np.minimum(first, second) < 0, first != second, first == 0, first == last],
        ["other", "compare", "earlier", "later"],
        "other",
    )
    columns = (word.graph.pairs.tolist(), word.graph.weights.tolist(), groups.tolist())
    for (a, b), weight, group in zip(*columns, strict=True):
        yield word.usages[a].identifier, word.usages[b].identifier, weight, group
