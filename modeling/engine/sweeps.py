"""Scores of a recipe over a grid of layers, measures and λ, from one pass over the usages."""

from typing import Any

import numpy as np

from lscd_site.modeling.engine import prediction, relatedness, scoring
from lscd_site.modeling.engine.cache import Cache
from lscd_site.modeling.engine.data import Dataset, ModelError, Progress
from lscd_site.modeling.engine.networks.encoder import Encoder
from lscd_site.modeling.engine.recipes import Grid, Recipe
from lscd_site.modeling.engine.tasks import TASKS


def sweep(
    task: str, dataset: Dataset, recipe: Recipe, grid: Grid, store: Cache, progress: Progress
) -> dict[str, Any]:
    """`cells` with a score each, the `norms` of every layer's vectors, and the `provenance`."""
    prediction.check(task, dataset, recipe)
    encoder = Encoder(recipe)
    provenance, every = encoder.provenance(), list(range(encoder.depth + 1))
    if not scoring.unseen_gold(task, dataset, provenance["tuned_on"])[0].size:
        raise ModelError(
            f"A sweep compares scores, so it needs {TASKS[task].needs} for words on which the "
            "model was not tuned."
        )
    layered = [recipe.but(layers=layers) for layers in grid.layers or [(n,) for n in every]]
    needed = [relatedness.needed_layers(each, encoder.depth) for each in layered]
    states = relatedness.read(dataset.words, encoder, every, store, progress)

    cells: list[dict[str, Any]] = []
    variants = grid.variants(task, recipe)

    def still_wanted(stage: str, share: float) -> None:
        progress("Scoring the grid", len(cells) / (len(layered) * len(variants)))

    for each, layers in zip(layered, needed, strict=True):
        model = relatedness.from_states(dataset, states[:, :, layers], each)
        for label, change in variants.items():
            table = prediction.table(task, dataset, each.but(**change), model, still_wanted)
            scored = scoring.match(task, dataset, table, provenance["tuned_on"])
            figures = scoring.score(task, scored).figures if len(scored.rows) else {}
            cell = {"layers": layers[: len(each.layers)], "label": label} | change
            cells.append(cell | {"score": figures.get(TASKS[task].metric)})
    norms = [np.linalg.norm(states[0, :, layer].astype(np.float32), axis=1) for layer in every]
    quartiles = [np.quantile(lengths, [0.25, 0.5, 0.75]).tolist() for lengths in norms]
    return {"cells": cells, "norms": quartiles, "provenance": provenance}
