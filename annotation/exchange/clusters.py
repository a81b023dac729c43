"""Stages an import's clusterings."""

from collections import defaultdict

from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.models import ImportedClusters


class ClusterStage:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._found: dict[int, dict[int, int]] = defaultdict(dict)

    def add(self, word: int, identifier: str, cluster: int) -> None:
        usage = self._loader.usages.id_of(word, identifier)
        if usage and self._found[word].setdefault(usage, cluster) != cluster:
            raise Problem(f"the usage “{identifier}” has another cluster in an earlier row")

    def finish(self) -> None:
        loader = self._loader
        for word, found in self._found.items():
            # Clusters are numbered from 0 in their order, whatever numbers the file used.
            numbers = {old: new for new, old in enumerate(sorted(set(found.values()) - {-1}))}
            labels = {usage: numbers.get(old, -1) for usage, old in found.items()}
            stored = ImportedClusters.objects.filter(word=word).values_list("labels", flat=True)
            if labels not in map(dict, stored):
                loader.create(ImportedClusters, word_id=word, labels=list(labels.items()))
                loader.added["clustering"] += 1
                loader.changed_words.add(word)
                if len(labels) < len(loader.usages.known(word)):
                    loader.notes["Clusterings that leave usages out"] += 1
