"""A dataset's gold as tables with the same keys as the predictions, and a column `gold`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lscd_core.graph import NOISE
from lscd_site.modeling.engine.data import Dataset, Word
from lscd_site.modeling.engine.tasks import TASKS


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
            clustered = (usage for usage in usages if usage.cluster not in (None, NOISE))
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
