"""The correlation that a perfect model can expect, given how far annotators agree."""

from collections import defaultdict
from typing import Any

import numpy as np

from lscd_core.arrays import Floats
from lscd_core.uncertainty import ceiling
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.figures import stored
from lscd_site.annotation.gold.pairs import spans_of
from lscd_site.datasets.models import Period, Project


def halves(
    project: Project,
    periods: list[Period],
    evidence: Evidence,
    changes: list[dict[str, Any]],
    coincidences: Floats,
) -> dict[str, Any] | None:
    """A word's figures from each half of its judgments. Pairs are counted by their weights."""
    graph = evidence.graph
    split = ceiling.halves(graph, coincidences)
    if np.isnan(split.step_up):
        return None
    labels = ceiling.clusterings(graph, split, threshold=project.threshold)
    weights = split.weights[..., ~np.isnan(split.weights).any(axis=(0, 1))]
    distinct, counts = np.unique(weights, axis=-1, return_counts=True)
    spans = []
    for change, (key, span) in zip(changes, spans_of(periods, evidence).items(), strict=True):
        figures = {"compare": ceiling.compare(graph, split, *span)}
        if not change["incomplete"]:
            figures["graded"] = ceiling.graded(labels, *span)
        spans.append([*key, {k: f.tolist() for k, f in figures.items() if not np.isnan(f).any()}])
    return {
        "step_up": split.step_up,
        "weights": distinct.tolist(),
        "counts": counts.tolist(),
        "spans": spans,
    }


def total(words: list[dict[str, Any]]) -> dict[str, Any]:
    """`wic` for pairs, and `periods` with `graded` and `compare` for every two."""
    steps = [word["step_up"] for word in words]
    spans: dict[tuple[int, int], list[dict[str, Any]]] = defaultdict(list)
    for word in words:
        for a, b, figures in word["spans"]:
            spans[a, b].append(figures)

    def over(parts: list[Floats]) -> float | None:
        return stored(ceiling.ceiling(np.concatenate(parts, axis=-1), steps)) if parts else None

    return {
        "wic": over([np.repeat(word["weights"], word["counts"], axis=-1) for word in words]),
        "periods": [
            {"period1": a, "period2": b}
            | {
                name: over([np.array(word[name])[..., None] for word in found if name in word])
                for name in ("graded", "compare")
            }
            for (a, b), found in spans.items()
        ],
    }
