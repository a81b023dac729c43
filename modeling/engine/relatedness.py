"""Word-in-context models: how related two usages of a word are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lscd_core import metrics, spaces
from lscd_core.arrays import Floats, Ints
from lscd_core.measures.vectors import unit
from lscd_site.modeling.engine import texts
from lscd_site.modeling.engine.cache import Cache
from lscd_site.modeling.engine.data import Dataset, ModelError, Progress, Word
from lscd_site.modeling.engine.recipes import Recipe

if TYPE_CHECKING:
    from lscd_site.modeling.engine.networks.encoder import Encoder


@dataclass(frozen=True)
class Relatedness:
    similarities: Callable[[Word, Ints], Floats]
    top: float
    """The similarity that counts as distance 0."""
    vectors: dict[str, Floats] = field(default_factory=dict)
    """By lemma; empty for a cross-encoder."""
    provenance: dict[str, Any] = field(default_factory=dict)

    def distances(self, word: Word, pairs: Ints) -> Floats:
        return self.top - self.similarities(word, pairs)


def build(dataset: Dataset, recipe: Recipe, store: Cache, progress: Progress) -> Relatedness:
    if recipe.system == "cross-encoder":
        return _ordinal(dataset, _cross_encoded(recipe, store), recipe)
    from lscd_site.modeling.engine.networks.encoder import Encoder

    encoder = Encoder(recipe)
    states = read(dataset.words, encoder, needed_layers(recipe, encoder.depth), store, progress)
    return replace(from_states(dataset, states, recipe), provenance=encoder.provenance())


def from_states(dataset: Dataset, states: np.ndarray, recipe: Recipe) -> Relatedness:
    """From what `read` gives for the recipe's `needed_layers`."""
    combined = sum(_combine(reading.astype(np.float32), recipe) for reading in states) / len(states)
    ends = np.cumsum([len(word.usages) for word in dataset.words])
    vectors = {
        word.lemma: _finish(rows, recipe)
        for word, rows in zip(dataset.words, np.split(combined, ends[:-1]), strict=True)
    }
    model = Relatedness(
        lambda word, pairs: spaces.similarities(vectors[word.lemma], pairs, kind=recipe.similarity),
        top=float(recipe.similarity == "cosine"),
        vectors=vectors,
    )
    return _ordinal(dataset, model, recipe)


def needed_layers(recipe: Recipe, depth: int) -> list[int]:
    """The recipe's layers counted from 0, followed by the early one if word form is discounted."""
    if wrong := [layer for layer in recipe.layers if not -depth - 1 <= layer <= depth]:
        raise ModelError(f"This model has no layer {wrong[0]}. Its layers are 0 to {depth}.")
    layers = [layer % (depth + 1) for layer in recipe.layers]
    return [*layers, depth // 6] if recipe.form_discount else layers


def read(
    words: Sequence[Word], encoder: Encoder, layers: list[int], store: Cache, progress: Progress
) -> np.ndarray:
    """(text modes, usages, layers, width)"""
    modes = encoder.recipe.text
    # A usage's modes are neighbours, so that those with the same text are read only once.
    every = [
        texts.prepare(usage, word.lemma, mode)
        for word in words
        for usage in word.usages
        for mode in modes
    ]
    states = encoder.vectors(every, layers, store, progress)
    return states.reshape(-1, len(modes), *states.shape[1:]).swapaxes(0, 1)


def _combine(states: np.ndarray, recipe: Recipe) -> Floats:
    states = spaces.standardise(states) if recipe.standardise else states
    chosen = states[:, : len(recipe.layers)]

    def aggregate(layers: Floats) -> Floats:
        return (
            layers.mean(axis=1) if recipe.aggregation == "mean" else layers.reshape(len(layers), -1)
        )

    if not recipe.form_discount:
        return aggregate(chosen)
    form = aggregate(np.broadcast_to(states[:, -1:], chosen.shape))
    return unit(aggregate(chosen)) - recipe.form_discount * unit(form)


def _finish(vectors: Floats, recipe: Recipe) -> Floats:
    if recipe.smoothing:
        vectors = spaces.smooth(vectors, recipe.smoothing)
    if recipe.normalise == "l1":
        return vectors / np.abs(vectors).sum(axis=1, keepdims=True).clip(min=1e-12)
    return unit(vectors) if recipe.normalise == "l2" else vectors


def _cross_encoded(recipe: Recipe, store: Cache) -> Relatedness:
    from lscd_site.modeling.engine.networks.cross_encoder import CrossEncoder

    network = CrossEncoder(recipe)

    def similarities(word: Word, pairs: Ints) -> Floats:
        modes = ([texts.prepare(u, word.lemma, mode) for u in word.usages] for mode in recipe.text)
        return np.mean([network.scores(each, pairs, store) for each in modes], axis=0)

    return Relatedness(
        similarities, network.top, provenance=network.checkpoint.provenance(network.precision)
    )


def _ordinal(dataset: Dataset, model: Relatedness, recipe: Recipe) -> Relatedness:
    if recipe.thresholds is None:
        return model
    lemmas = [word.lemma for word in dataset.words]
    fitted = recipe.thresholds == "fit"
    cuts = _fitted_cuts(dataset, model) if fitted else np.tile(recipe.thresholds, (len(lemmas), 1))
    by_lemma = dict(zip(lemmas, cuts, strict=True))

    def labels(word: Word, pairs: Ints) -> Floats:
        return metrics.to_scale(model.similarities(word, pairs), by_lemma[word.lemma]).astype(float)

    return replace(model, similarities=labels, top=4)


def _fitted_cuts(dataset: Dataset, model: Relatedness) -> Floats:
    judged = [
        (graph.weights, model.similarities(word, graph.pairs), np.full(len(graph.pairs), number))
        for number, word in enumerate(dataset.words)
        if (graph := word.graph)
    ]
    if judged:
        gold, similarities, numbers = map(np.concatenate, zip(*judged, strict=True))
        cuts = metrics.cuts_from_other_words(gold, similarities, numbers, len(dataset.words))
        if not np.isnan(cuts).any():
            return cuts
    raise ModelError(
        "Thresholds are fitted on the judgments of other words, and there are too few of those. "
        "Give three thresholds instead."
    )
