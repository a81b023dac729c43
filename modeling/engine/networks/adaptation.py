"""Adapting an encoder to a project's text by masked language modelling (Devlin et al. 2019)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn import functional

from lscd_site.modeling.engine.data import ModelError, Progress, Word
from lscd_site.modeling.engine.networks import checkpoints, tokens, training
from lscd_site.modeling.engine.recipes import Recipe, Training

MASKED = 0.15
BATCH = 16


def adapt(
    words: Sequence[Word], recipe: Recipe, options: Training, folder: Path, progress: Progress
) -> dict[str, Any]:
    """Write the adapted model to a folder. It sees no judgment, so every word can be scored."""
    checkpoint = checkpoints.find(recipe.model, recipe.revision)
    reader, tokenizer = tokens.Reader(checkpoint.tokenizer), checkpoint.tokenizer
    if not (distinct := list({u.text.context: u.text for w in words for u in w.usages}.values())):
        raise ModelError("There are no usages to learn from.")
    size = checkpoint.max_tokens(recipe.max_tokens or training.MAX_TOKENS)
    rows = sorted((row.ids for row in reader.framed(reader.whole(distinct), size)), key=len)
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    rng = np.random.default_rng(options.seed)
    steps = [batches[i] for _ in range(options.epochs) for i in rng.permutation(len(batches))]

    network = checkpoint.network(torch.float32, kind=transformers.AutoModelForMaskedLM)
    special = torch.tensor(tokenizer.all_special_ids, device=checkpoints.device())

    def loss(batch: list[list[int]]) -> torch.Tensor:
        inputs = reader.padded(batch)
        ids = inputs["input_ids"]
        draw, fate = torch.from_numpy(rng.random((2, *ids.shape))).to(ids.device)
        draw += torch.isin(ids, special)
        hidden = draw <= draw.min().clamp(min=MASKED)
        random = torch.from_numpy(rng.integers(len(tokenizer), size=ids.shape)).to(ids.device)
        noisy = torch.where(
            fate < 0.8, tokenizer.mask_token_id, torch.where(fate < 0.9, random, ids)
        )
        # Scoring the whole vocabulary costs more than the rest, so do it at the hidden tokens only.
        vocabulary = network.get_output_embeddings()
        with (
            vocabulary.register_forward_pre_hook(lambda _, given: given[0][hidden]),
            training.fast_arithmetic(),
        ):
            logits = network(**inputs | {"input_ids": torch.where(hidden, noisy, ids)}).logits
        return functional.cross_entropy(logits.float(), ids[hidden])

    parameters = [{"params": training.train_top(network, options.trained_layers)}]
    losses = training.fit(parameters, steps, loss, options, progress)
    return {"losses": losses, "tuned_on": training.save(network, checkpoint, [], folder)}
