"""A word's usages as pages and figures group them: by cluster, with its name, or by sense."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from lscd_core.graph import NOISE
from lscd_core.uncertainty import margins
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.gold.tallies import grouped
from lscd_site.annotation.models import ClusterName, WordGold
from lscd_site.datasets.models import Usage

PALETTE = ("#2f7ebc", "#d98400", "#1a9e77", "#cc6699", "#8a6fd1", "#8c8c1e", "#2aa3bd", "#a5683f")
"""Each stands out on white and on the dark theme."""
GREY = "#8b9097"


@dataclass
class Group:
    number: int
    title: str
    usages: list[int]
    counts: list[int]
    """By period."""
    colour: str = GREY
    mark: str = ""
    """What stands for it in a chart, so that colour is not the only clue."""
    names: list[ClusterName] = field(default_factory=list)
    """Several where named clusters have merged."""

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(entry.name for entry in self.names))

    @property
    def minor(self) -> bool:
        return len(self.usages) == 1 and not self.names


def colour(place: int) -> str:
    return PALETTE[place] if place < len(PALETTE) else GREY


def names_by_cluster(gold: WordGold) -> dict[int, list[ClusterName]]:
    """A name goes to the cluster that now holds most of its usages."""
    cluster_of = {usage: cluster for usage, cluster in gold.clusters if cluster != NOISE}
    found = defaultdict(list)
    for entry in ClusterName.objects.filter(word_id=gold.word_id):
        if votes := Counter(cluster_of[usage] for usage in entry.usages if usage in cluster_of):
            found[max(sorted(votes), key=votes.__getitem__)].append(entry)
    return dict(sorted(found.items()))


def clusters(names: Names, gold: WordGold) -> list[Group]:
    """By falling size, without noise."""
    found = _groups(names, gold, [entry for entry in gold.clusters if entry[1] != NOISE])
    named = names_by_cluster(gold)
    for group in found.values():
        group.names = named.get(group.number, [])
        group.title = group.name or _("Cluster %d") % group.number
    for place, group in enumerate(group for group in found.values() if not group.minor):
        group.colour, group.mark = colour(place), str(group.number)
    return list(found.values())


def senses(names: Names, gold: WordGold) -> list[Group]:
    """In the inventory's order."""
    found = _groups(names, gold, gold.labels)
    used = [sense for pk, sense in names.senses[gold.word_id].items() if pk in found]
    largest = sorted(used, key=lambda sense: -len(found[sense.pk].usages))
    short = all(len(sense.key) <= 3 for sense in used)
    for place, sense in enumerate(largest):
        group = found[sense.pk]
        group.mark = sense.key if short else chr(ord("A") + used.index(sense))
        group.title = _("Sense %s") % sense.key if short and not sense.gloss else str(sense)
        group.colour = colour(place)
    return [found[sense.pk] for sense in used]


def _groups(names: Names, gold: WordGold, entries: list[Any]) -> dict[int, Group]:
    period_of = dict(Usage.objects.filter(word_id=gold.word_id).values_list("id", "period_id"))
    found = {}
    for number, members in grouped(entries, lambda entry: entry[1]).items():
        usages = [usage for usage, _number in members]
        counts = Counter(map(period_of.get, usages))
        found[number] = Group(number, "", usages, [counts[pk] for pk in names.periods])
    return found


def fates(names: Names, found: list[Group], change: dict[str, Any]) -> list[dict[str, Any]]:
    """For each cluster: whether it is gained or lost, and how many usages would flip each."""
    places = (list(names.periods).index(change[f"period{n}"]) for n in "12")
    counts = [np.array([group.counts[place] for group in found], dtype=int) for place in places]
    flips = margins.change(*counts, k=(change["k1"], change["k2"]), n=(change["n1"], change["n2"]))
    return [
        {
            "gained": group.number in change["gained"],
            "lost": group.number in change["lost"],
            "gain_margin": gain,
            "loss_margin": loss,
        }
        for group, gain, loss in zip(found, flips.gain.tolist(), flips.loss.tolist(), strict=True)
    ]
