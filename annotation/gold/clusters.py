"""Which clustering a word gets, the imported one or our own, and how good it is."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db.models import Q

from lscd_core.arrays import Bools, Ints
from lscd_core.clustering.partition import loss
from lscd_core.graph import NOISE, unlinked
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.models import (
    Annotator,
    Decision,
    Depth,
    ImportedClusters,
    Judgment,
    Pin,
    Task,
)
from lscd_site.datasets.models import Project

if TYPE_CHECKING:
    from lscd_core.clustering.ties import Ties

DRAFT_EFFORT = 0.01
ROUNDING = 1e-9


@dataclass(frozen=True)
class Given:
    """What people have said about a word's clusters, by position in the evidence."""

    together: Ints
    apart: Ints
    imported: dict[int, int] | None = None
    """In the order of the file. A usage that it left out is noise or a cluster of its own."""
    outdated: bool = False
    """Whether pairs were judged or decided that the imported clusters did not know."""

    def allows(self, labels: Ints) -> bool:
        (a, b), (c, d) = labels[self.together].T, labels[self.apart].T
        return bool(((a == b) & (a != NOISE)).all() and ((c != d) | (c == NOISE)).all())


@dataclass(frozen=True)
class Clusters:
    labels: Ints
    order: list[int]
    """The clusters by falling size. Published statistics break ties by the order of the file."""
    imported: bool
    loss: float
    unlinked: Bools
    pins: int
    depth: Depth = Depth.FULL
    lower_bound: float | None = None
    ties: Ties | None = None
    better: Clusters | None = None
    """Where the imported clusters are kept although these fit the judgments better."""

    @property
    def optimal(self) -> bool:
        return self.lower_bound == self.loss


def given(project: Project, evidence: Evidence) -> Given:
    word, at = evidence.word, evidence.index
    rows = Pin.objects.filter(word=word).values_list("usage_id", "other_id", "together")
    pins = np.array([(at[a], at[b], t) for a, b, t in rows if a in at and b in at], dtype=np.int64)
    pins = pins.reshape(-1, 3)
    pinned = Given(pins[pins[:, 2] == 1, :2], pins[pins[:, 2] == 0, :2])
    found = ImportedClusters.objects.filter(word=word).order_by("id").last()
    if not found or project.recluster:
        return pinned
    labels = {at[usage]: cluster for usage, cluster in found.labels if usage in at}
    outdated = _judged_since(project, found)
    if missing := [place for place in at.values() if place not in labels]:
        graph, unused = evidence.graph, count(max(labels.values(), default=NOISE) + 1)
        labels |= {place: NOISE if graph.noise[place] else next(unused) for place in missing}
        nodes, pairs, _ = graph.clusterable()
        outdated |= bool(np.isin(missing, nodes[pairs]).any())
    return replace(pinned, imported=labels, outdated=outdated)


def _judged_since(project: Project, found: ImportedClusters) -> bool:
    """Only evidence that counts, and not what came in the same import."""
    since = Q(word=found.word_id, task=Task.PAIRS, created__gt=found.created) & ~Q(
        batch=found.batch
    )
    judged = Judgment.objects.filter(since, annotator__in=Annotator.counting(project))
    decided = Decision.objects.filter(since, annotator__in=Annotator.admitted(project))
    return judged.exists() or decided.filter(withdrawal=None).exists()


def choose(project: Project, evidence: Evidence, said: Given, depth: Depth) -> Clusters | None:
    """Imported clusters stand until a pin breaks them or newer evidence allows better ones."""
    kept = _imported(project, evidence, said)
    if kept and not said.outdated:
        if depth < Depth.CHECKED:
            return kept
        own = _cluster(project, evidence, said, depth, kept.labels == NOISE, kept.labels)
    elif len(evidence.graph.pairs) or said.imported:
        noise = evidence.graph.noise.copy()
        noise[said.together] = False
        own = _cluster(project, evidence, said, depth, noise)
        if kept and (kept.loss > own.loss or not np.array_equal(kept.labels == NOISE, noise)):
            kept = None
    else:
        return None
    found = own
    if kept and own.loss < kept.loss - ROUNDING:
        return replace(kept, depth=depth, lower_bound=own.lower_bound, better=own)
    if kept:
        bound = kept.loss if own.optimal else own.lower_bound
        found = replace(kept, depth=own.depth, lower_bound=bound)
    return _with_ties(project, evidence, said, found) if depth == Depth.CHECKED else found


def _imported(project: Project, evidence: Evidence, said: Given) -> Clusters | None:
    if not said.imported:
        return None
    labels = np.array([cluster for _, cluster in sorted(said.imported.items())])
    if not said.allows(labels):
        return None
    found = _measured(project, evidence, said, labels)
    order, bound = _by_size(said.imported.values()), None if found.loss else 0.0
    return replace(found, imported=True, order=order, lower_bound=bound)


def _measured(project: Project, evidence: Evidence, said: Given, labels: Ints) -> Clusters:
    nodes, (n, pairs, weights), pins = _problem(evidence, said, labels == NOISE)
    apart = np.zeros(len(labels), dtype=bool)
    apart[nodes] = unlinked(n, np.concatenate([pairs, *pins.values()]))
    cost = loss(labels[nodes], pairs, weights, threshold=project.threshold)
    order = _by_size(sorted(labels.tolist()))
    return Clusters(labels, order, False, cost, apart, len(said.together) + len(said.apart))


def _problem(
    evidence: Evidence, said: Given, noise: Bools
) -> tuple[Ints, tuple[int, Any, Any], dict[str, Any]]:
    """The usages that are not noise, and their graph and pins as the solver takes them."""
    nodes, pairs, weights = evidence.graph.clusterable(noise)
    pins = {
        name: np.searchsorted(nodes, ends[~noise[ends].any(axis=1)])
        for name, ends in (("together", said.together), ("apart", said.apart))
    }
    return nodes, (len(nodes), pairs, weights), pins


def _by_size(labels: Iterable[int]) -> list[int]:
    return [cluster for cluster, _ in Counter(labels).most_common() if cluster != NOISE]


def _cluster(
    project: Project,
    evidence: Evidence,
    said: Given,
    depth: Depth,
    noise: Bools,
    start: Ints | None = None,
) -> Clusters:
    from lscd_core.clustering.correlation import cluster  # numba and HiGHS are slow to load.

    nodes, graph, pins = _problem(evidence, said, noise)
    found = cluster(
        *graph,
        **pins,
        threshold=project.threshold,
        start=None if start is None else start[nodes],
        effort=DRAFT_EFFORT if depth == Depth.DRAFT else 1,
    )
    labels = np.full(len(noise), NOISE)
    labels[nodes] = found.labels
    depth = max(depth, Depth.FULL) if found.optimal else depth
    measured = _measured(project, evidence, said, labels)
    return replace(measured, depth=depth, lower_bound=found.lower_bound)


def _with_ties(project: Project, evidence: Evidence, said: Given, found: Clusters) -> Clusters:
    from lscd_core.clustering import correlation, ties

    nodes, graph, pins = _problem(evidence, said, found.labels == NOISE)
    best = correlation.Clustering(found.labels[nodes], found.loss, 0, found.optimal)
    tied = ties.find(*graph, best, **pins, threshold=project.threshold)
    labellings = np.full((len(tied.labellings), len(found.labels)), NOISE)
    labellings[:, nodes] = tied.labellings
    return replace(found, ties=replace(tied, labellings=labellings))
