"""Usages embedded per second, against one usage at a time in float32.

python benchmarks/embedding.py FOLDER [MODEL], where FOLDER is a dataset in the WUG layout.
Loading the model is timed in neither.
"""

import csv
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from lscd_core.measures.vectors import unit
from lscd_core.spaces import standardise
from lscd_site.modeling.engine.cache import Cache
from lscd_site.modeling.engine.data import Text
from lscd_site.modeling.engine.networks import checkpoints
from lscd_site.modeling.engine.networks.encoder import Encoder
from lscd_site.modeling.engine.recipes import XLM_R, Recipe

USAGES = 400


def sample(folder: Path) -> list[Text]:
    files = sorted(folder.glob("data/*/uses.*sv"))
    uses = pd.concat(pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE) for path in files)
    uses = uses.sample(min(USAGES, len(uses)), random_state=0)
    spans = (map(int, span.split(":")) for span in uses["indexes_target_token"])
    return [Text(context, *span) for context, span in zip(uses["context"], spans, strict=True)]


def one_at_a_time(texts: list[Text], model: str) -> tuple[np.ndarray, float]:
    encoder = Encoder(Recipe(model=model))
    network, tokenizer = encoder.checkpoint.network(torch.float32), encoder.checkpoint.tokenizer
    vectors, start = [], time.perf_counter()
    with torch.inference_mode():
        for row in encoder.read(texts):
            ids = torch.tensor([row.ids], device=network.device)
            states = network(ids, attention_mask=ids != tokenizer.pad_token_id).last_hidden_state
            vectors.append(states[0, row.start : row.end].mean(dim=0).cpu().numpy())
    return np.array(vectors), time.perf_counter() - start


def batched(
    encoder: Encoder, texts: list[Text], layer: int, store: Cache
) -> tuple[np.ndarray, float]:
    start = time.perf_counter()
    vectors = encoder.vectors(texts, [layer], store, lambda stage, share: None)
    return vectors[:, 0].astype(np.float32), time.perf_counter() - start


def report(texts: list[Text], model: str) -> None:
    exact, baseline = one_at_a_time(texts, model)
    print(
        f"{model}, {len(texts)} usages, {checkpoints.device()}, {torch.get_num_threads()} threads"
    )
    print(f"{'one at a time, float32':28}{len(texts) / baseline:8.1f}/s")
    precisions = ["float32", *["bfloat16"] * checkpoints.has_bfloat16()]
    for precision in precisions + ["int8"] * (checkpoints.device() == "cpu"):
        with tempfile.TemporaryDirectory() as folder:
            encoder, store = (
                Encoder(Recipe(model=model, precision=precision)),
                Cache(Path(folder, "c")),
            )
            batched(encoder, [Text("warm up", 0, 4)], encoder.depth, store)
            vectors, seconds = batched(encoder, texts, encoder.depth, store)
            again = batched(encoder, texts, encoder.depth - 1, store)[1]
        cosines = (unit(standardise(exact)) * unit(standardise(vectors))).sum(axis=1)
        print(
            f"{'batched, ' + precision:28}{len(texts) / seconds:8.1f}/s {baseline / seconds:5.1f}×",
            f"  standardised cosine: mean {cosines.mean():.4f}, least {cosines.min():.4f}",
            f"  another layer: {again:.2f} s",
        )


if __name__ == "__main__":
    report(sample(Path(sys.argv[1])), sys.argv[2] if len(sys.argv) > 2 else XLM_R)
