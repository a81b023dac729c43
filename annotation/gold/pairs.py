"""A word's gold from pairs. Keys are the column names of the published WUG statistics."""

from itertools import combinations
from typing import Any

import numpy as np

from lscd_core import change
from lscd_core.arrays import Bools
from lscd_core.graph import NOISE, Graph
from lscd_core.sampling import pair_count
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.clusters import Clusters
from lscd_site.annotation.gold.figures import ratio, stored
from lscd_site.datasets.models import Period, Project


def compute(
    project: Project, periods: list[Period], evidence: Evidence, clusters: Clusters
) -> dict[str, Any]:
    """`stats` of the graph, and `changes` with an entry for every two periods."""
    period_ids = np.array([usage.period_id or 0 for usage in evidence.usages])
    return {
        "stats": _stats(project, evidence.graph, clusters),
        "changes": [
            {"period1": a.pk, "period2": b.pk}
            | _change(project, evidence.graph, clusters, period_ids == a.pk, period_ids == b.pk)
            for a, b in combinations(periods, 2)
        ],
    }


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


def _thresholds(project: Project, usages: int) -> tuple[int, int]:
    return (
        change.RARE.at(usages) if project.rare is None else project.rare,
        change.FREQUENT.at(usages) if project.frequent is None else project.frequent,
    )
