"""Vectors of usages from any Hugging Face encoder."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from lscd_site.modeling.engine import cache
from lscd_site.modeling.engine.data import ModelError, Progress, Text
from lscd_site.modeling.engine.networks import checkpoints, int8, tokens
from lscd_site.modeling.engine.recipes import Recipe

CHUNK = 4096
"""How many usages are tokenised, sorted and held with all their layers at a time."""
HALF_MAX = float(np.finfo(np.float16).max)


class Encoder:
    """Loads its weights only once a usage turns out not to be in the cache."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.checkpoint = checkpoints.find(recipe.model, recipe.revision)
        self.precision = checkpoints.precision(recipe.precision)
        self.depth: int = self.checkpoint.config.num_hidden_layers
        self._loaded: Any = None
        trained_with = self.checkpoint.settings(checkpoints.SENTENCE_SETTINGS).get("max_seq_length")
        self.max_tokens = self.checkpoint.max_tokens(
            recipe.max_tokens or (trained_with if recipe.mark_target else None)
        )

    @property
    def reader(self) -> tokens.Reader:
        return tokens.Reader(self.checkpoint.tokenizer)

    def provenance(self) -> dict[str, Any]:
        return self.checkpoint.provenance(self.precision)

    def read(self, texts: Sequence[Text]) -> list[tokens.Tokens]:
        """The network's input, in which start:end are the tokens to pool."""
        marked = self.recipe.mark_target
        read = self.reader.in_parts(texts, marked=True) if marked else self.reader.whole(texts)
        framed = self.reader.framed(read, self.max_tokens)
        if self.recipe.pooling == "sentence":
            return [tokens.Tokens(row.ids, 0, len(row.ids)) for row in framed]
        return framed

    def states(self, network: Any, rows: Sequence[tokens.Tokens]) -> torch.Tensor:
        """(rows, layers, width) for one batch, from the embeddings up."""
        output = network(**self.reader.padded([row.ids for row in rows]), output_hidden_states=True)
        spans = [(row.start, row.end) for row in rows]
        pooled = [tokens.pool(layer, spans, self.recipe.pooling) for layer in output.hidden_states]
        return torch.stack(pooled, dim=1)

    def vectors(
        self, texts: Sequence[Text], layers: Sequence[int], store: cache.Cache, progress: Progress
    ) -> np.ndarray:
        """(texts, layers, width) in float16. Every layer up to the last needed is cached."""
        last = max(layers)
        setup = [self.checkpoint.revision, self.precision, self.max_tokens]
        setup += [self.recipe.mark_target, self.recipe.pooling]
        width = self.checkpoint.config.hidden_size
        result = np.empty((len(texts), len(layers), width), np.float16)
        done = 0
        effort = _effort(texts)
        for offset in range(0, len(texts), CHUNK):
            chunk = texts[offset : offset + CHUNK]
            keys = {text: cache.key(setup, text) for text in chunk}
            known = {k: v for k, v in store.get(keys.values()).items() if len(v) > last}
            missing = [text for text in keys if keys[text] not in known]
            # Progress is a share of the work that is really left, so that time left is right.
            effort -= _effort(chunk) - _effort(missing)
            rows = self.read(missing) if missing else []
            for batch in tokens.batches([len(row.ids) for row in rows]):
                progress("Reading the usages", done / effort)
                network = self._network(last)
                with torch.inference_mode():
                    states = self.states(network, [rows[i] for i in batch])
                arrays = states[:, : self._kept(last)].clamp(-HALF_MAX, HALF_MAX).half().cpu()
                fresh = dict(zip((keys[missing[i]] for i in batch), arrays.numpy(), strict=True))
                store.put(fresh)
                known |= fresh
                done += _effort([missing[i] for i in batch])
            result[offset : offset + CHUNK] = [known[keys[text]][list(layers)] for text in chunk]
        return result

    def _kept(self, last: int) -> int:
        """How many states of a pass are true ones.

        A shortened network runs one layer more than is needed, and that layer's output is
        dropped, because many architectures normalise whichever output comes last.
        """
        return self.depth + 1 if last + 1 >= self.depth else last + 1

    def _network(self, last: int) -> Any:
        depth = min(last + 1, self.depth)
        if self._loaded is None or self._loaded.config.num_hidden_layers < depth:
            quantised = self.precision == "int8"
            if quantised and checkpoints.device() != "cpu":
                raise ModelError("int8 is for processors. With a GPU, leave the precision at auto.")
            dtype = torch.float32 if quantised else getattr(torch, self.precision)
            self._loaded = self.checkpoint.network(dtype, depth=depth)
            if quantised:
                int8.convert(self._loaded)
        return self._loaded


def _effort(texts: Sequence[Text]) -> int:
    return sum(len(text.context) + 1 for text in texts)
