"""Word usage graphs, in the layout of DWUG, NorDiaChange and their relatives."""

import json
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_core.graph import CANNOT_DECIDE, SCALE
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import common
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.common import ANNOTATOR, LEMMA, PERIOD
from lscd_site.annotation.exchange.formats.wug_stats import Statistics
from lscd_site.annotation.exchange.labels import Label
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.readers import Reader, Row, Stage, whole_number
from lscd_site.annotation.exchange.writing import FileNames, write_table
from lscd_site.annotation.gold.refresh import snapshots
from lscd_site.annotation.models import Task

USES = [
    *("lemma", "pos", "date", "grouping", "identifier", "description", "context"),
    *("indexes_target_token", "indexes_target_sentence"),
]
JUDGMENTS = ["identifier1", "identifier2", "annotator", "judgment", "comment", "lemma"]


def read_use(loader: Loader, row: Row) -> None:
    word = loader.words.get(row.need("lemma"), exact=True)
    loader.folders[row.table.path.parent.name] = word
    loader.usages.add(
        row.where,
        word=word,
        lemma=row["lemma"],
        identifier=row.need("identifier"),
        period=row["grouping"],
        context=row.cells["context"],
        target=row["target"],
        sentence=row["sentence"],
        pos=row["pos"],
        date=row["date"],
        description=row["description"],
        extra=row.extra,
    )


def word_of(loader: Loader, row: Row, file_name: str) -> int:
    """The row's own lemma, or else the word that its file or folder is named after."""
    if row["lemma"]:
        return loader.known_word(row["lemma"])
    if not file_name:
        raise Problem("the lemma is missing")
    return loader.folders.get(file_name) or loader.known_word(file_name)


def judgment_value(text: str) -> int | None:
    """None for a judgment that was not made."""
    if text.casefold() in ("", "nan", "na", "n/a"):
        return None
    if (value := whole_number(text, "judgment")) not in (CANNOT_DECIDE, *SCALE):
        raise Problem(f"the judgment “{text}” is not 1, 2, 3, 4, or 0 for cannot decide")
    return value


def read_judgment(loader: Loader, row: Row, *, decision: bool = False) -> None:
    if (value := judgment_value(row["judgment"])) is not None:
        word = word_of(loader, row, row.table.path.parent.name)
        pair = row.need("identifier1"), row.need("identifier2")
        details = row["comment"], row["round"], row.extra, decision
        loader.labels.add(
            Label(row.where, Task.PAIRS, word, pair, row["annotator"], value, None, *details)
        )


def read_sense(loader: Loader, row: Row) -> None:
    word = word_of(loader, row, row.table.path.parent.name)
    loader.describe_sense(word, row.need("sense"), row["gloss"], row.extra)


def read_cluster(loader: Loader, row: Row) -> None:
    cluster = whole_number(row.need("cluster"), "cluster")
    if cluster < -1:
        raise Problem(f"the cluster {cluster} is below -1, which stands for noise")
    loader.cluster(word_of(loader, row, row.table.path.stem), row.need("identifier"), cluster)


def write(export: Export) -> None:
    statistics, file_names = Statistics(export), FileNames()
    for evidence, gold in snapshots(export.attempt, export.project, "Writing words"):
        name = file_names.of(evidence.word.lemma)
        _write_word(export, evidence, name)
        if gold.clusters:
            write_table(
                export.folder / "clusters" / "opt" / f"{name}.csv",
                ["identifier", "cluster"],
                (
                    {"identifier": evidence.identifiers[usage], "cluster": cluster}
                    for usage, cluster in gold.clusters
                ),
            )
        statistics.add(evidence, gold)
    statistics.write()
    common.write(export, ".csv")


def _write_word(export: Export, evidence: Evidence, name: str) -> None:
    folder, lemma = export.folder / "data" / name, evidence.word.lemma

    def use(usage: Any) -> dict[str, Any]:
        period = export.names.periods.get(usage.period_id, "")
        known = (lemma, usage.pos, usage.date, period, usage.identifier, usage.description)
        cells = (*known, usage.context, usage.target, usage.sentence)
        return usage.extra | dict(zip(USES, cells, strict=True))

    def label(row: Any, who: str) -> dict[str, Any]:
        return {
            "identifier1": evidence.identifiers[row.usage_id],
            "identifier2": evidence.identifiers[row.other_id],
            who: export.annotator(row.annotator_id),
            "judgment": row.value,
            "comment": row.comment,
            "lemma": lemma,
        }

    def judgment(row: Any) -> dict[str, Any]:
        extra = json.loads(row.extra_json) if row.extra_json != "{}" else {}
        return label(row, "annotator") | ({"round": row.round} if row.round else {}) | extra

    write_table(folder / "uses.csv", USES, map(use, export.usages(evidence)))
    write_table(
        folder / "judgments.csv", JUDGMENTS, map(judgment, evidence.judgments_of(Task.PAIRS))
    )
    if decisions := evidence.decisions_of(Task.PAIRS):
        write_table(folder / "decisions.csv", [], (label(row, "adjudicator") for row in decisions))
    if senses := export.names.senses[evidence.word.pk].values():
        rows = ({"identifier_sense": s.key, "description_sense": s.gloss} | s.extra for s in senses)
        write_table(folder / "senses.csv", [], rows)


_PAIR = {
    "identifier1": "identifier1",
    "identifier2": "identifier2",
    "judgment": "judgment judgement",
}
_DETAILS = {"lemma": LEMMA, "comment": "comment", "round": "round"}

FORMAT = Format(
    _("Word usage graphs (WUG): uses, judgments, clusters and statistics"),
    [
        Reader(
            "a WUG uses file",
            Stage.USAGES,
            read_use,
            {"lemma": "lemma", "identifier": "identifier", "context": "context"},
            {
                "grouping": PERIOD,
                "target": "indexes_target_token",
                "sentence": "indexes_target_sentence",
                **{name: name for name in ("pos", "date", "description")},
            },
            ("uses",),
        ),
        Reader(
            "a WUG judgments file",
            Stage.LABELS,
            read_judgment,
            _PAIR | {"annotator": ANNOTATOR},
            _DETAILS,
            ("judgments",),
        ),
        Reader(
            "a file of decisions",
            Stage.LABELS,
            lambda loader, row: read_judgment(loader, row, decision=True),
            _PAIR | {"annotator": "adjudicator"},
            _DETAILS,
        ),
        Reader(
            "a WUG senses file",
            Stage.SENSES,
            read_sense,
            {"sense": "identifier_sense", "gloss": "description_sense"},
            {"lemma": LEMMA},
        ),
        Reader(
            "a WUG clusters file",
            Stage.RESULTS,
            read_cluster,
            {"identifier": "identifier", "cluster": "cluster"},
            {"lemma": LEMMA},
        ),
    ],
    write,
)
