"""Which clustering a word gets: the imported one, or our own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lscd_core.arrays import Ints
from lscd_core.clustering.partition import loss
from lscd_core.graph import NOISE
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.models import Decision, ImportedClusters, Judgment, Task
from lscd_site.datasets.models import Project, Word


@dataclass(frozen=True)
class Imported:
    labels: dict[int, int]
    outdated: bool
    """Whether pairs were judged or decided after it came."""


@dataclass(frozen=True)
class Clusters:
    labels: Ints
    order: list[int]
    """The clusters by falling size. Published statistics break ties by the order of the file."""
    imported: bool
    loss: float
    lower_bound: float | None = None
    optimal: bool = False


def imported_clusters(project: Project, word: Word) -> Imported | None:
    found = ImportedClusters.objects.filter(word=word).order_by("id").last()
    if not found or project.recluster:
        return None
    since = {"word": word, "task": Task.PAIRS, "created__gt": found.created}
    outdated = any(model.objects.filter(**since).exists() for model in (Judgment, Decision))
    return Imported(dict(found.labels), outdated)


def choose(project: Project, evidence: Evidence, imported: Imported | None) -> Clusters | None:
    """Imported clusters stand until newer evidence allows a better clustering."""
    kept = None
    if imported and all(usage.id in imported.labels for usage in evidence.usages):
        labels = np.array([imported.labels[usage.id] for usage in evidence.usages])
        nodes, pairs, weights = evidence.graph.clusterable(labels == NOISE)
        cost = loss(labels[nodes], pairs, weights, threshold=project.threshold)
        kept = Clusters(labels, _by_size(imported.labels.values()), imported=True, loss=cost)
        if not imported.outdated:
            return kept
    if not len(evidence.graph.pairs):
        return None
    own = _cluster(project, evidence)
    same_noise = kept and np.array_equal(kept.labels == NOISE, evidence.graph.noise)
    return kept if kept and same_noise and kept.loss <= own.loss else own


def _by_size(labels: Iterable[int]) -> list[int]:
    return [cluster for cluster, _ in Counter(labels).most_common() if cluster != NOISE]


def _cluster(project: Project, evidence: Evidence) -> Clusters:
    from lscd_core.clustering.correlation import cluster  # numba and HiGHS are slow to load.

    nodes, pairs, weights = evidence.graph.clusterable()
    found = cluster(len(nodes), pairs, weights, threshold=project.threshold)
    labels = np.full(len(evidence.usages), NOISE)
    labels[nodes] = found.labels
    return Clusters(
        labels,
        _by_size(sorted(labels.tolist())),
        False,
        found.loss,
        found.lower_bound,
        found.optimal,
    )
