"""Which words need more annotation, and why. The score orders words; it is no probability."""

import math
from dataclasses import dataclass, field

import numpy as np

from lscd_core.arrays import Ints
from lscd_core.graph import Graph
from lscd_core.uncertainty.bootstrap import Interval

CLOSE_MARGIN = 2
WIDE_GRADED = 0.5
WIDE_COMPARE = 1.0
LOW_ALPHA = 0.667


@dataclass(frozen=True)
class Reason:
    code: str
    weight: float
    figures: dict[str, float] = field(default_factory=dict)
    """What a sentence about it would mention."""


@dataclass(frozen=True)
class Need:
    score: float
    """From 0 (nothing to do) to 1."""
    reasons: tuple[Reason, ...]
    """The weightiest first."""


def need(
    graph: Graph,
    labels: Ints,
    *,
    graded: Interval | None = None,
    compare: Interval | None = None,
    alpha: Interval | None = None,
    margin: int | None = None,
    label_ties: bool = False,
) -> Need:
    """`labels` covers all the graph's usages, with -1 for noise. `margin` is the usages needed
    to flip the change label, and `label_ties` whether equally good clusterings disagree on it."""
    reasons = _gaps(graph, labels)
    if label_ties:
        reasons.append(Reason("tie", 0.7))
    if margin is not None and margin <= CLOSE_MARGIN:
        reasons.append(Reason("margin", 0.4 / margin, {"n": margin}))
    for code, figure, wide in ("graded", graded, WIDE_GRADED), ("compare", compare, WIDE_COMPARE):
        if figure and figure.width > wide:
            ends = {"low": figure.low, "high": figure.high}
            reasons.append(Reason(code, min(0.2 * figure.width / wide, 0.5), ends))
    if compare and math.isnan(compare.width):
        reasons.append(Reason("across", 0.6))
    # Where nearly every judgment is the same, α is low although annotators agree.
    if alpha and alpha.estimate < LOW_ALPHA and (clash := _clashes(graph)) > 0.05:
        reasons.append(Reason("agreement", min(clash, 0.5), {"percent": 100 * clash}))
    reasons.sort(key=lambda reason: -reason.weight)
    return Need(1 - math.prod(1 - reason.weight for reason in reasons), tuple(reasons))


def _gaps(graph: Graph, labels: Ints) -> list[Reason]:
    reasons = []
    kept = labels >= 0
    judged = graph.pairs[~np.isnan(graph.weights) & kept[graph.pairs].all(axis=1)]
    if alone := int(kept.sum()) - len(np.unique(judged)):
        reasons.append(Reason("unjudged", math.sqrt(alone / kept.sum()), {"n": alone}))
    large = np.bincount(labels[kept]) > 1
    ends = np.sort(labels[judged], axis=1)
    compared = np.unique(ends[(ends[:, 0] != ends[:, 1]) & large[ends].all(axis=1)], axis=0)
    couples = math.comb(int(large.sum()), 2)
    if missing := couples - len(compared):
        reasons.append(Reason("uncompared", 0.3 + 0.4 * missing / couples, {"n": missing}))
    return reasons


def _clashes(graph: Graph) -> float:
    """The share of pairs with several annotators that got both a low and a high judgment."""
    counts = graph.ratings().counts()
    clashing = counts[:, :2].any(axis=1) & counts[:, 2:].any(axis=1)
    return float(clashing.sum() / max(int((counts.sum(axis=1) > 1).sum()), 1))
