"""Tuning an encoder so that its similarities follow annotators' judgments.

A step encodes a group of one word's usages once and learns from every judged pair among them,
so 22 usages teach up to 231 pairs for the price of 11.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from lscd_core.arrays import Floats, Ints
from lscd_site.modeling.engine import relatedness, texts
from lscd_site.modeling.engine.cache import Cache
from lscd_site.modeling.engine.data import ModelError, Progress, Word
from lscd_site.modeling.engine.networks import checkpoints, tokens, training
from lscd_site.modeling.engine.networks.encoder import Encoder
from lscd_site.modeling.engine.recipes import Recipe, Training

GROUP = 32
BATCH = 8
"""Usages of like length that are padded together within a step."""


def tune(
    words: Sequence[Word],
    recipe: Recipe,
    options: Training,
    folder: Path,
    store: Cache,
    progress: Progress,
) -> dict[str, Any]:
    """Write the tuned model to a folder. It is fitted to the way the recipe reads it."""
    edges = [_edges(word) for word in words]
    if not any(len(pairs) for pairs, _ in edges):
        raise ModelError("There are no judged pairs to learn from.")
    encoder = Encoder(recipe.but(max_tokens=recipe.max_tokens or training.MAX_TOKENS))
    layers = relatedness.needed_layers(recipe, encoder.depth)
    # The latest vector of every usage, for standardising as the recipe will.
    known = relatedness.read(words, Encoder(recipe), layers, store, progress)[0]
    latest = torch.from_numpy(known.astype(np.float32)).to(checkpoints.device())
    starts = np.cumsum([0, *(len(word.usages) for word in words)])

    rng = np.random.default_rng(options.seed)
    steps: list[tuple[int, Ints]] = []
    for _ in range(options.epochs):
        epoch = [(w, g) for w, word in enumerate(words) for g in groups(word, edges[w][0], rng)]
        steps += [epoch[i] for i in rng.permutation(len(epoch))]

    network = encoder.checkpoint.network(torch.float32)
    line = torch.tensor([6.0, -1.5], device=checkpoints.device(), requires_grad=True)

    def loss(step: tuple[int, Ints]) -> torch.Tensor:
        number, members = step
        word, (pairs, weights) = words[number], edges[number]
        modes = rng.choice(recipe.text, len(members)).tolist()
        chosen = zip(members, modes, strict=True)
        rows = encoder.read([texts.prepare(word.usages[i], word.lemma, mode) for i, mode in chosen])
        states = _encode(encoder, network, rows)[:, layers]
        latest[starts[number] + members] = states.detach()
        vectors = _combine(states, latest, recipe)
        inside = np.isin(pairs, members).all(axis=1)
        a, b = np.searchsorted(members, pairs[inside]).T
        logits = (vectors @ vectors.T)[a, b] * line[0] + line[1]
        targets = torch.tensor((weights[inside] - 1) / 3).to(logits)
        return functional.binary_cross_entropy_with_logits(logits, targets)

    parameters: list[dict[str, Any]] = [
        {"params": training.train_top(network, options.trained_layers)},
        {"params": [line], "lr": 0.05},
    ]
    losses = training.fit(parameters, steps, loss, options, progress)
    taught = [word.lemma for word, (pairs, _) in zip(words, edges, strict=True) if len(pairs)]
    return {
        "losses": losses,
        "tuned_on": training.save(network, encoder.checkpoint, taught, folder),
    }


def groups(word: Word, pairs: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    """The judged usages, each once, in sorted groups that hold many of the pairs.

    A group grows by the usage with most pairs into it. A usage whose partners are all taken
    waits for another pass.
    """
    partners: list[list[int]] = [[] for _ in word.usages]
    for a, b in pairs.tolist():
        partners[a].append(b)
        partners[b].append(a)
    links = np.where([bool(others) for others in partners], 0.0, -np.inf)
    while np.isfinite(links).any():
        links[np.isfinite(links)] = rng.random(np.isfinite(links).sum())
        members: list[int] = []
        while len(members) < GROUP and np.isfinite(links).any():
            members.append(int(links.argmax()))
            links[partners[members[-1]]] += 1
            links[members[-1]] = -np.inf
        if len(paired := np.unique(pairs[np.isin(pairs, members).all(axis=1)])):
            yield paired


def _edges(word: Word) -> tuple[Ints, Floats]:
    if word.graph is None:
        return np.empty((0, 2), np.int64), np.empty(0)
    decided = ~np.isnan(word.graph.weights)
    return word.graph.pairs[decided], word.graph.weights[decided]


def _encode(encoder: Encoder, network: Any, rows: list[tokens.Tokens]) -> torch.Tensor:
    order = np.argsort([len(row.ids) for row in rows])
    with training.fast_arithmetic():
        parts = [
            encoder.states(network, [rows[i] for i in order[start : start + BATCH]])
            for start in range(0, len(rows), BATCH)
        ]
    return torch.cat(parts)[np.argsort(order)]


def _combine(states: torch.Tensor, everyone: torch.Tensor, recipe: Recipe) -> torch.Tensor:
    if recipe.standardise:
        states = (states - everyone.mean(dim=0)) / everyone.std(dim=0).clamp(min=1e-6)
    vectors = functional.normalize(states[:, : len(recipe.layers)].mean(dim=1))
    return functional.normalize(
        vectors - recipe.form_discount * functional.normalize(states[:, -1])
    )
