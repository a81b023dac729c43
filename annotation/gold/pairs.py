"""A word's gold from pairs. Keys are the column names of the published WUG statistics."""

from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np

from lscd_core import change
from lscd_core.arrays import Bools
from lscd_core.graph import NOISE, Graph
from lscd_core.sampling import pair_count
from lscd_core.uncertainty import intervals, margins, priority
from lscd_core.uncertainty.bootstrap import Interval
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.clusters import Clusters
from lscd_site.annotation.gold.figures import ends, interval_in, ratio, stored
from lscd_site.annotation.models import Depth
from lscd_site.datasets.models import Period, Project

MAX_UNLINKED = 0.05
"""With a greater share of a period's usages unlinked, cluster-based change is not a finding."""
QUICK_SPANS = 6
"""With more pairs of periods, only the widest has intervals until the word is checked."""


def compute(
    project: Project, periods: list[Period], evidence: Evidence, clusters: Clusters, alpha: Interval
) -> dict[str, Any]:
    """`stats` of the graph, `changes` for every two periods, and the `need` for more annotation."""
    graph, spans = evidence.graph, spans_of(periods, evidence)
    widest = (periods[0].pk, periods[-1].pk) if periods else None
    changes = {}
    for (a, b), span in spans.items():
        found = {"period1": a, "period2": b} | _change(project, graph, clusters, *span)
        found |= _doubts(found, clusters, *span)
        if len(spans) <= QUICK_SPANS or (a, b) == widest or clusters.depth == Depth.CHECKED:
            counts = found["cluster_freq_dist1"], found["cluster_freq_dist2"]
            found |= ends("graded", intervals.graded(*counts))
            found |= ends("COMPARE", intervals.mean_weight(graph.pairs, graph.weights, *span))
        changes[a, b] = found
    return {
        "stats": _stats(project, graph, clusters),
        "changes": list(changes.values()),
        "need": _need(graph, clusters, changes.get(widest or (0, 0)), alpha),
    }


def spans_of(
    periods: list[Period], evidence: Evidence
) -> dict[tuple[int, int], tuple[Bools, Bools]]:
    """For every two periods, which usages lie in each."""
    ids = np.array([usage.period_id or 0 for usage in evidence.usages])
    return {(a.pk, b.pk): (ids == a.pk, ids == b.pk) for a, b in combinations(periods, 2)}


def _stats(project: Project, graph: Graph, clusters: Clusters) -> dict[str, Any]:
    nodes, pairs, weights = graph.clusterable(clusters.labels == NOISE)
    labels = clusters.labels[nodes]
    ends = np.sort(labels[pairs], axis=1)
    inside, related = ends[:, 0] == ends[:, 1], weights >= project.threshold
    between, within = int((related & ~inside).sum()), int((~related & inside).sum())
    sizes, compared = np.bincount(labels), np.unique(ends[~inside], axis=0)
    per_pair = np.bincount(graph.pair)
    numbers, counts = np.unique(per_pair[per_pair > 0], return_counts=True)
    return {
        "loss": clusters.loss,
        "loss_normalized": ratio(clusters.loss, 1.5 * len(weights)),
        "conflicts": between + within,
        "conflicts_normalized": ratio(between + within, len(weights)),
        "conflicts_between_clusters": between,
        "conflicts_within_clusters": within,
        "uncompared_cluster_combinations": pair_count(int((sizes > 0).sum())) - len(compared),
        "uncompared_multi_cluster_combinations": pair_count(int((sizes > 1).sum()))
        - int((sizes[compared] > 1).all(axis=1).sum()),
        "excluded_nodes": len(clusters.labels) - len(nodes),
        "judgments_per_edge": ratio(len(graph.pair), int(counts.sum())),
        "edgeshares": ",".join(
            f"{n}={count / counts.sum():.2f}" for n, count in zip(numbers, counts, strict=True)
        ),
        "nodes": len(clusters.labels),
        "judgments_total": len(graph.pair),
        "optimal": int(clusters.optimal),
        "lower_bound": clusters.lower_bound,
        "imported": int(clusters.imported),
        "clusters": int((sizes > 0).sum()),
        "unjudged_nodes": len(clusters.labels) - len(np.unique(graph.pairs)),
        "unlinked_nodes": int(clusters.unlinked.sum()),
        "pins": clusters.pins,
        "better_loss": clusters.better.loss if clusters.better else None,
        "ties": len(clusters.ties.labellings) if clusters.ties else None,
        "ties_complete": int(clusters.ties.complete) if clusters.ties else None,
    }


def _change(
    project: Project, graph: Graph, clusters: Clusters, first: Bools, second: Bools
) -> dict[str, Any]:
    groups = {"": np.ones_like(first), "1": first, "2": second}
    counts = {name: change.frequencies(clusters.labels, group) for name, group in groups.items()}
    (k1, n1), (k2, n2) = (_thresholds(project, int(group.sum())) for group in (first, second))
    gained = np.flatnonzero(change.gained(counts["1"], counts["2"], k=k1, n=n2)).tolist()
    lost = np.flatnonzero(change.gained(counts["2"], counts["1"], k=k2, n=n1)).tolist()
    known = bool(first.any() and second.any())
    return {
        **{f"nodes{name}": int(group.sum()) for name, group in groups.items()},
        **{f"cluster_freq_dist{name}": f[clusters.order].tolist() for name, f in counts.items()},
        **{
            f"cluster_prob_dist{name}": [
                round(n / (int(f.sum()) or 1), 3) for n in f[clusters.order].tolist()
            ]
            for name, f in counts.items()
        },
        "change_binary": int(bool(gained or lost)) if known else None,
        "change_binary_gain": int(bool(gained)) if known else None,
        "change_binary_loss": int(bool(lost)) if known else None,
        "change_graded": stored(change.graded(counts["1"], counts["2"])),
        "k1": k1,
        "n1": n1,
        "k2": k2,
        "n2": n2,
        "EARLIER": stored(change.mean_weight(graph.pairs, graph.weights, first, first)),
        "LATER": stored(change.mean_weight(graph.pairs, graph.weights, second, second)),
        "COMPARE": stored(change.mean_weight(graph.pairs, graph.weights, first, second)),
        "gained": gained if known else [],
        "lost": lost if known else [],
    }


def _doubts(found: dict[str, Any], clusters: Clusters, *span: Bools) -> dict[str, Any]:
    """What else the change could have been: with more pairs, other clusters or other usages."""
    if found["change_graded"] is None:
        return {"incomplete": 0}
    k, n = (found["k1"], found["k2"]), (found["n1"], found["n2"])
    counts = (change.frequencies(clusters.labels, period) for period in span)
    doubts: dict[str, Any] = {
        "incomplete": int(any(clusters.unlinked[period].mean() > MAX_UNLINKED for period in span)),
        "margin": margins.change(*counts, k=k, n=n).binary,
    }
    if clusters.ties:
        tied = clusters.ties.change_range(*span, k=k, n=n)
        doubts |= {
            "tied_graded_low": tied.graded[0],
            "tied_graded_high": tied.graded[1],
            "tied_binary": int(len(tied.binary) > 1),
            "tied_gain": int(len(tied.gain) > 1),
            "tied_loss": int(len(tied.loss) > 1),
        }
    if clusters.better:
        counts = (change.frequencies(clusters.better.labels, period) for period in span)
        doubts["better_graded"] = stored(change.graded(*counts))
    return doubts


def _need(
    graph: Graph, clusters: Clusters, found: dict[str, Any] | None, alpha: Interval
) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    if found and found["nodes1"] and found["nodes2"]:
        figures["compare"] = interval_in(found, "COMPARE")
        if not found["incomplete"]:
            figures["graded"] = interval_in(found | {"graded": found["change_graded"]}, "graded")
            figures |= {"margin": found.get("margin"), "label_ties": bool(found.get("tied_binary"))}
    return asdict(priority.need(graph, clusters.labels, alpha=alpha, **figures))


def _thresholds(project: Project, usages: int) -> tuple[int, int]:
    return (
        change.RARE.at(usages) if project.rare is None else project.rare,
        change.FREQUENT.at(usages) if project.frequent is None else project.frequent,
    )
