"""What tuning on judgments and adapting to text share: the loop, and saving the result."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from lscd_site.modeling.engine.data import ModelError, Progress
from lscd_site.modeling.engine.networks import checkpoints
from lscd_site.modeling.engine.recipes import Training

MAX_TOKENS = 128
WARM_UP = 0.1


def train_top(network: Any, layers: int) -> list[torch.nn.Parameter]:
    """Freeze all but the top layers, so that nothing below them needs a backward pass."""
    lowest = network.config.num_hidden_layers - layers
    for name, parameter in network.named_parameters():
        number = re.search(r"\.(\d+)\.", name)
        parameter.requires_grad_(number is not None and int(number[1]) >= lowest)
    if not (trained := [p for p in network.parameters() if p.requires_grad]):
        raise ModelError("This model's layers share their weights. Train all of its layers.")
    return trained


def fast_arithmetic() -> Any:
    return torch.autocast(checkpoints.device(), torch.bfloat16, enabled=checkpoints.has_bfloat16())


def fit[T](
    groups: list[dict[str, Any]],
    steps: Sequence[T],
    loss: Callable[[T], torch.Tensor],
    training: Training,
    progress: Progress,
) -> list[float]:
    """AdamW with a triangular schedule over some groups of parameters. Gives each step's loss."""
    optimiser = torch.optim.AdamW(groups, lr=training.learning_rate, fused=True)
    n = len(steps)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda done: min(1, (done + 1) / (WARM_UP * n), (n - done) / ((1 - WARM_UP) * n))
    )
    losses = []
    for done, step in enumerate(steps):
        progress("Training", done / n)
        value = loss(step)
        if not value.isfinite():
            raise ModelError("Training diverged. Try a lower learning rate.")
        optimiser.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(groups[0]["params"], 1)
        optimiser.step()
        schedule.step()
        losses.append(value.item())
    return losses


def save(
    network: Any, base: checkpoints.Checkpoint, tuned_on: Iterable[str], folder: Path
) -> list[str]:
    """Write an ordinary Hugging Face folder. Gives every word whose judgments it has seen."""
    network.half().save_pretrained(folder)
    base.tokenizer.save_pretrained(folder)
    seen = sorted({*base.settings(checkpoints.LINEAGE).get("tuned_on", []), *tuned_on})
    lineage = {"base": base.name, "revision": base.revision, "tuned_on": seen}
    (folder / checkpoints.LINEAGE).write_text(json.dumps(lineage))
    if sentences := base.settings(checkpoints.SENTENCE_SETTINGS):
        (folder / checkpoints.SENTENCE_SETTINGS).write_text(json.dumps(sentences))
    return seen
