"""Word usage graphs, in the layout of DWUG, NorDiaChange and their relatives."""

import json
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import common
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.wug_readers import READERS, SECOND
from lscd_site.annotation.exchange.formats.wug_stats import Statistics
from lscd_site.annotation.exchange.writing import FileNames, write_table
from lscd_site.annotation.models import Task

USES = [
    *("lemma", "pos", "date", "grouping", "identifier", "description", "context"),
    *("indexes_target_token", "indexes_target_sentence"),
]
JUDGMENTS = ["identifier1", "identifier2", "annotator", "judgment", "comment", "lemma"]


def write(export: Export) -> None:
    statistics, file_names = Statistics(export), FileNames()
    for evidence, gold in export.words():
        name = file_names.of(evidence.word.lemma)
        for table, columns, rows in tables(export, evidence):
            write_table(export.folder / "data" / name / f"{table}.csv", columns, rows)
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


def tables(export: Export, evidence: Evidence) -> Iterator[tuple[str, list[str], list[dict]]]:
    """The name, columns and rows of each of a word's files."""
    lemma, identifiers = evidence.word.lemma, evidence.identifiers
    senses = export.senses(evidence)
    clash = senses and not {s.key for s in senses.values()}.isdisjoint(identifiers.values())

    def use(usage: Any) -> dict[str, Any]:
        period = export.names.periods.get(usage.period_id, "")
        known = (lemma, usage.pos, usage.date, period, usage.identifier, usage.description)
        cells = (*known, usage.context, usage.target, usage.sentence)
        return usage.extra | dict(zip(USES, cells, strict=True))

    def pair(row: Any) -> dict[str, Any]:
        second = identifiers[row.other_id] if row.other_id else senses[row.sense_id].key
        return {"identifier1": identifiers[row.usage_id], "identifier2": second, "lemma": lemma}

    def label(row: Any, who: str) -> dict[str, Any]:
        name = export.annotator(row.annotator_id)
        return pair(row) | {who: name, "judgment": row.value, "comment": row.comment}

    def judgment(row: Any) -> dict[str, Any]:
        extra = json.loads(row.extra_json) if row.extra_json != "{}" else {}
        if clash:
            extra[SECOND] = "usage" if row.other_id else "sense"
        return label(row, "annotator") | ({"round": row.round} if row.round else {}) | extra

    yield "uses", USES, list(map(use, export.usages(evidence)))
    yield "judgments", JUDGMENTS, [judgment(j) for j in evidence.judgments if j.task != Task.SENSES]
    if decisions := evidence.decisions_of(Task.PAIRS):
        yield "decisions", [], [label(row, "adjudicator") for row in decisions]
    if listed := export.listed_pairs(evidence):
        rows = [pair(p) | ({"instance": p.name} if p.name else {}) | p.extra for p in listed]
        yield "instances", [], rows
    if senses:
        described = (
            {"identifier_sense": s.key, "description_sense": s.gloss} | s.extra
            for s in senses.values()
        )
        yield "senses", [], list(described)


FORMAT = Format(
    _("Word usage graphs (WUG): uses, judgments, clusters and statistics"), READERS, write
)
