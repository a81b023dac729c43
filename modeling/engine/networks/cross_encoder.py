"""Models that read two usages together, from a checkpoint in DeepMistake's layout.

The folder has the encoder under `roberta.`, the head under `syn_clf.` or `syn_mse_clf.`, and
its settings in local_config.json (Arefyev et al. 2021).
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import safetensors
import torch
from torch.nn import functional

from lscd_core.arrays import Floats, Ints
from lscd_site.modeling.engine import cache
from lscd_site.modeling.engine.data import ModelError, Text
from lscd_site.modeling.engine.networks import checkpoints, tokens
from lscd_site.modeling.engine.recipes import Recipe

HEADS = {
    "crossentropy_loss": "syn_clf.",
    "mse_loss": "syn_mse_clf.",
    "mseplus_loss": "syn_mse_clf.",
}
MERGES = re.compile(r"concat|comb_dmn|dist_((l1|l2|dot)n?)+")


class CrossEncoder:
    def __init__(self, recipe: Recipe) -> None:
        self.checkpoint = checkpoints.find(recipe.model, recipe.revision)
        self.settings = settings = self.checkpoint.settings("local_config.json")
        if not (
            settings.get("loss") in HEADS
            and settings.get("pool_type") in ("mean", "max", "first")
            and MERGES.fullmatch(settings.get("target_embeddings", ""))
            and not settings.get("mask_syns")
        ):
            raise ModelError(
                f"{recipe.model} is not a supported DeepMistake checkpoint. Its local_config.json "
                "must name a cross-entropy or MSE loss, mean, max or first pooling, and "
                "concat, comb_dmn or dist_ features of unmasked targets."
            )
        if recipe.precision == "int8":
            raise ModelError("Cross-encoders do not run in int8.")
        self.precision = checkpoints.precision(recipe.precision)
        self.reader = tokens.Reader(self.checkpoint.tokenizer)
        self.max_tokens = self.checkpoint.max_tokens(
            recipe.max_tokens or settings.get("max_seq_len")
        )
        self.top = 1.0 if settings["loss"] == "crossentropy_loss" else 4.0

    def scores(self, texts: Sequence[Text], pairs: Ints, store: cache.Cache) -> Floats:
        """The probability of the same meaning, or a DURel value, averaged over both orders."""
        ordered = [(a, b) for pair in pairs.tolist() for a, b in (pair, pair[::-1])]
        setup = (self.checkpoint.revision, self.precision, self.max_tokens)
        keys = [cache.key(setup, texts[a], texts[b]) for a, b in ordered]
        known = store.get(keys)
        missing = [i for i, key in enumerate(keys) if key not in known]
        read = self.reader.in_parts(texts, marked=False) if missing else []
        rows = [self._joined(*(read[end] for end in ordered[i])) for i in missing]
        for batch in tokens.batches([len(first.ids) for first, _ in rows]):
            with torch.inference_mode():
                values = self._score([rows[i] for i in batch]).numpy()
            fresh = dict(zip((keys[missing[i]] for i in batch), values, strict=True))
            store.put(fresh)
            known |= fresh
        return np.array([known[key] for key in keys], dtype=np.float64).reshape(-1, 2).mean(axis=1)

    def _joined(self, a: tokens.Tokens, b: tokens.Tokens) -> tuple[tokens.Tokens, tokens.Tokens]:
        """<s> a </s> b </s>, with one separator, once with each target's span."""
        room = self.max_tokens - 3
        a = a.window(max(room // 2, room - len(b.ids)))
        b = b.window(room - len(a.ids))
        opening, separator = self.reader.tokenizer.cls_token_id, self.reader.tokenizer.sep_token_id
        ids, shift = [opening, *a.ids, separator, *b.ids, separator], len(a.ids) + 2
        return (
            tokens.Tokens(ids, a.start + 1, a.end + 1),
            tokens.Tokens(ids, b.start + shift, b.end + shift),
        )

    def _score(self, rows: list[tuple[tokens.Tokens, tokens.Tokens]]) -> torch.Tensor:
        inputs = self.reader.padded([first.ids for first, _ in rows])
        states = self._network(**inputs).last_hidden_state
        a, b = (
            tokens.pool(states, [(t.start, t.end) for t in side], self.settings["pool_type"]).cpu()
            for side in zip(*rows, strict=True)
        )
        x = self._batch_norm(_merge(a, b, self.settings["target_embeddings"]), "bn1")
        if not self.settings.get("linear_head"):
            x = self._batch_norm(self._linear(x, "dense").tanh(), "bn2")
        x = self._linear(x, "out_proj")
        return x.softmax(dim=1)[:, 1] if x.shape[1] == 2 else x[:, 0]

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, self._head[f"{name}.weight"], self._head[f"{name}.bias"])

    def _batch_norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        if f"{name}.weight" not in self._head:
            return x
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(self._head[f"{name}.{part}"] for part in parts))

    @cached_property
    def _network(self) -> Any:
        return self.checkpoint.network(getattr(torch, self.precision))

    @cached_property
    def _head(self) -> dict[str, torch.Tensor]:
        prefix = HEADS[self.settings["loss"]]
        head: dict[str, torch.Tensor] = {}
        for path in self.checkpoint.folder.glob("model*.safetensors"):
            with safetensors.safe_open(path, "pt") as file:
                names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
                head |= {name.removeprefix(prefix): file.get_tensor(name).float() for name in names}
        if "out_proj.weight" not in head:
            raise ModelError(f"{self.checkpoint.name} has no weights named {prefix}out_proj.")
        return head


def _merge(a: torch.Tensor, b: torch.Tensor, how: str) -> torch.Tensor:
    unit_a, unit_b = functional.normalize(a), functional.normalize(b)
    if how == "concat":
        return torch.cat([a, b], dim=1)
    if how == "comb_dmn":
        return torch.cat([a - b, unit_a * unit_b], dim=1)
    features = []
    for kind, normalised in re.findall(r"(l1|l2|dot)(n?)", how):
        p, q = (unit_a, unit_b) if normalised else (a, b)
        features.append((p * q).sum(dim=1) if kind == "dot" else (p - q).norm(int(kind[1]), dim=1))
    return torch.stack(features, dim=1)
