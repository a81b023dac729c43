"""From a dataset and a recipe to a task's table of predictions."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lscd_site.modeling.engine import changes, induction, pairing, relatedness, senses
from lscd_site.modeling.engine.cache import Cache
from lscd_site.modeling.engine.data import Dataset, ModelError, Progress
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.engine.relatedness import Relatedness
from lscd_site.modeling.engine.tasks import CHANGE_TASKS, SENSE_TASKS, TASKS, WORD_TASKS


@dataclass(frozen=True)
class Outcome:
    predictions: pd.DataFrame
    provenance: dict[str, Any] = field(default_factory=dict)
    plans: pd.DataFrame | None = None
    """Where the measure is optimal transport: see `changes.plans`."""


def predict(
    task: str, dataset: Dataset, recipe: Recipe, store: Cache, progress: Progress
) -> Outcome:
    check(task, dataset, recipe)
    if not recipe.runs_network:
        return Outcome(table(task, dataset, recipe, None, progress))
    model = relatedness.build(dataset, recipe, store, progress)
    traced = task in CHANGE_TASKS and recipe.measure == "transport"
    return Outcome(
        table(task, dataset, recipe, model, progress),
        model.provenance,
        changes.plans(dataset, model, recipe, progress) if traced else None,
    )


def check(task: str, dataset: Dataset, recipe: Recipe) -> None:
    """Refuse what cannot work, before any network runs."""
    recipe.check(task)
    if not dataset.words:
        raise ModelError("There are no usages to run a model on. Import some first.")
    if task in WORD_TASKS and not changes.spans(dataset):
        raise ModelError("No word has usages in two periods, so there is no change to measure.")
    if task in SENSE_TASKS and not any(u.sense for word in dataset.words for u in word.usages):
        raise ModelError(
            "This task learns senses from labelled usages, and there are none yet. "
            "Label some, or choose sense induction (wsi), which needs no labels."
        )


def table(
    task: str, dataset: Dataset, recipe: Recipe, model: Relatedness | None, progress: Progress
) -> pd.DataFrame:
    """The task's columns, without the rows that have no prediction. Baselines need no model."""
    rows = _ROWS[task](task, dataset, recipe, model, progress)
    frame = pd.DataFrame(rows, columns=[*TASKS[task].keys, "prediction"]).dropna(ignore_index=True)
    whole = task in ("binary", "wsi") or (task == "wic" and model and recipe.thresholds)
    return frame.astype({"prediction": int}) if whole else frame


def _wic(
    task: str, dataset: Dataset, recipe: Recipe, model: Relatedness | None, progress: Progress
) -> list[tuple]:
    rows: list[tuple] = []
    for done, word in enumerate(dataset.words):
        progress("Comparing usages", done / len(dataset.words))
        pairs, rng = (
            pairing.for_wic(word, recipe, len(dataset.periods)),
            pairing.generator(word, recipe),
        )
        values = model.similarities(word, pairs) if model else rng.random(len(pairs))
        names = [usage.identifier for usage in word.usages]
        rows += [
            (word.lemma, names[a], names[b], value)
            for (a, b), value in zip(pairs.tolist(), values.tolist(), strict=True)
        ]
    return rows


def _wsi(
    task: str, dataset: Dataset, recipe: Recipe, model: Relatedness | None, progress: Progress
) -> list[tuple]:
    if model:
        labels = induction.induce(dataset, model, recipe, progress)
    else:
        labels = {
            word.lemma: pairing.generator(word, recipe).choice(recipe.clusters, len(word.usages))
            for word in dataset.words
        }
    return [
        (word.lemma, usage.identifier, label)
        for word in dataset.words
        for usage, label in zip(word.usages, labels[word.lemma], strict=True)
    ]


def _scores(
    task: str, dataset: Dataset, recipe: Recipe, model: Relatedness | None, progress: Progress
) -> list[tuple]:
    spans = changes.spans(dataset)
    if model and task == "binary" and recipe.binary == "clusters":
        values = changes.from_clusters(dataset, model, recipe, progress)
    else:
        if model:
            values = changes.graded(dataset, model, recipe, progress)
        elif recipe.system == "frequency":
            values = changes.by_frequency(dataset)
        else:
            values = np.random.default_rng(recipe.seed).random(len(spans))
        if task == "compare":
            values = (model.top if model else 1) - values
        elif task == "binary":
            values = changes.thresholded(dataset, values, recipe)
            if model and (alone := changes.alone(dataset)).any():
                values[alone] = changes.from_clusters(dataset, model, recipe, progress)[alone]
    return [(s.word.lemma, s.grouping, value) for s, value in zip(spans, values, strict=True)]


def _senses(
    task: str, dataset: Dataset, recipe: Recipe, model: Relatedness | None, progress: Progress
) -> list[tuple]:
    rows: list[tuple] = []
    periods = dataset.periods
    for done, word in enumerate(dataset.words):
        progress("Labelling senses", done / len(dataset.words))
        labels = senses.label(word, recipe)
        if task == "wsd":
            labelled = zip(word.usages, labels, strict=True)
            rows += [
                (word.lemma, u.identifier, dataset.period_of(u), sense) for u, sense in labelled
            ]
        else:
            found = senses.changes(dataset, word, labels).items()
            rows += [(word.lemma, periods[a], periods[b], change) for (a, b), change in found]
    return rows


_ROWS = {"wic": _wic, "wsi": _wsi} | dict.fromkeys(CHANGE_TASKS, _scores)
_ROWS |= dict.fromkeys(SENSE_TASKS, _senses)
