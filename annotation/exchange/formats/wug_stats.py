"""The statistics files of a WUG export."""

from collections import Counter
from typing import Any

from lscd_core import agreement as measures
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats.base import Export
from lscd_site.annotation.exchange.writing import TableWriter, write_table
from lscd_site.annotation.gold import agreement, groups, queries
from lscd_site.annotation.gold.tallies import Tally
from lscd_site.annotation.models import Task, WordGold

STATS = [
    *("lemma", "loss", "loss_normalized", "conflicts", "conflicts_normalized"),
    *("conflicts_between_clusters", "conflicts_within_clusters"),
    *("uncompared_cluster_combinations", "uncompared_multi_cluster_combinations"),
    *("excluded_nodes", "judgments_per_edge", "edgeshares", "nodes", "judgments_total"),
    *("optimal", "lower_bound", "better_loss", "ties", "ties_complete", "pins", "unlinked_nodes"),
    "cluster_names",
]
GROUPINGS = [
    *("lemma", "grouping", "nodes", "nodes1", "nodes2"),
    *(f"cluster_{kind}_dist{period}" for kind in ("freq", "prob") for period in ("", "1", "2")),
    *("change_binary", "change_binary_gain", "change_binary_loss", "change_graded"),
    *("k1", "n1", "k2", "n2", "EARLIER", "LATER", "COMPARE"),
    *("graded_low", "graded_high", "COMPARE_low", "COMPARE_high", "margin", "incomplete"),
    *("tied_graded_low", "tied_graded_high", "tied_binary"),
]
AGREEMENT = ["data", "kri_full", "kri2_full", "spr_mean_weighted", "judgments_total"]
INTERVALS = ["kri_full_low", "kri_full_high", "kappa_weighted_low", "kappa_weighted_high"]


class Statistics:
    """Collects the words' figures as they are written. Words without pairs have no row."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self._stats: list[dict[str, Any]] = []
        self._groupings: list[dict[str, Any]] = []
        self._tallies: dict[str, tuple[Tally, Counter[int]]] = {}
        self._intervals: dict[str, dict[str, Any]] = {}

    def add(self, evidence: Evidence, gold: WordGold) -> None:
        word = {"lemma": evidence.word.lemma}
        if gold.pairs:
            named = groups.names_by_cluster(gold).items()
            names = "; ".join(f"{n}={entry.name}" for n, entries in named for entry in entries)
            self._stats.append(gold.pairs["stats"] | word | {"cluster_names": names})
        for change in queries.pair_changes(self._export.names, gold):
            row = dict.fromkeys(GROUPINGS) | change | word
            self._groupings.append(row | {"grouping": queries.grouping(change)})
        if tally := gold.tallies.get(Task.PAIRS):
            self._intervals[evidence.word.lemma] = gold.agreement[Task.PAIRS]
            self._tallies[evidence.word.lemma] = (
                Tally.load(tally),
                Counter(dict(tally["judgments"])),
            )

    def write(self) -> None:
        folder = self._export.folder / "stats"
        with TableWriter(folder / "opt" / "stats.csv", STATS) as table:
            table.write(self._stats)
        with TableWriter(folder / "opt" / "stats_groupings.csv", GROUPINGS) as table:
            table.write(self._groupings)
        write_table(folder / "stats_agreement.csv", AGREEMENT, self._agreement())

    def _agreement(self) -> list[dict[str, Any]]:
        if not self._tallies:
            return []
        whole = Tally.total([tally for tally, _ in self._tallies.values()])
        everyone: Counter[int] = Counter()
        for _, given in self._tallies.values():
            everyone.update(given)
        name = self._export.annotator
        couples = sorted(whole.confusions, key=lambda couple: sorted(map(name, couple)))
        people = sorted(everyone, key=name)
        if len(people) > agreement.MAX_ANNOTATORS:
            couples, people = [], []

        rows, overall = [], agreement.scale_intervals([t for t, _ in self._tallies.values()])
        for data, (tally, given) in [("full", (whole, everyone)), *self._tallies.items()]:
            figures = agreement.pair_figures(tally)
            row = {
                "data": data,
                "kri2_full": agreement.alpha_against(tally, whole),
                "judgments_total": given.total(),
            } | {
                key: figures[key]
                for key in ("kri_full", "spr_mean_weighted", "kappa_weighted", "exact", "unanimous")
            }
            known = overall if tally is whole else self._intervals[data]
            row |= {key: known.get(key) for key in INTERVALS}
            for couple in couples:
                table = tally.confusions.get(couple, 0 * whole.confusions[couple])
                both = ",".join(sorted(map(name, couple)))
                row[f"kri_{both}"] = measures.alpha(
                    (table + table.T).astype(float), level="ordinal"
                )
                row[f"spr_{both}"] = measures.spearman(table)
                row[f"kappa_weighted_{both}"] = measures.kappa(table, weights="linear")
                row[f"overlap_{both}"] = table.sum()
            rows.append(row | {f"judgments_{name(pk)}": given[pk] for pk in people})
        return rows
