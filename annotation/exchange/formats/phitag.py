"""PhiTag's tasks: pairs of usages, the best sense of a usage, and how well a sense fits."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import (
    common,
    phitag_readers,
    phitag_tutorial,
    wug_readers,
)
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.phitag_readers import FITS, GRADED, NO_LABEL
from lscd_site.annotation.exchange.writing import FileNames, write_table
from lscd_site.annotation.kinds.senses import Value, named
from lscd_site.annotation.models import Task

COLUMNS = {
    "uses": ["dataID", "context", "indices_target_token", "indices_target_sentence", "lemma"],
    "instances": ["instanceID", "dataIDs", "label_set", "non_label"],
    "judgments": ["instanceID", "label", "comment", "annotator"],
    "senses": ["senseID", "definition", "lemma"],
}


def write(export: Export) -> None:
    file_names = FileNames()
    for evidence, _gold in export.words():
        folder = export.folder / "data" / file_names.of(evidence.word.lemma)
        _write(folder, _Word(export, evidence).tables())
    if (tutorial := phitag_tutorial.tables(export.project))["uses"]:
        rows = {
            name: [dict(zip(COLUMNS[name], cells, strict=True)) for cells in table]
            for name, table in tutorial.items()
        }
        _write(export.folder / "tutorial", rows)
    common.write(export, ".tsv")


def _write(folder: Path, tables: dict[str, list[dict[str, Any]]]) -> None:
    for name, rows in tables.items():
        if rows or name != "senses":
            write_table(folder / f"{name}.tsv", COLUMNS[name], rows, quoted=True)


class _Word:
    def __init__(self, export: Export, evidence: Evidence) -> None:
        self._export, self._evidence = export, evidence
        self._senses = export.senses(evidence)
        self._rows: dict[str, dict[str, Any]] = {}
        self._names: dict[tuple[str, str, str], str] = {}

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        export, evidence = self._export, self._evidence
        word, identifiers = {"lemma": evidence.word.lemma}, evidence.identifiers
        for pair in export.listed_pairs(evidence):
            key = identifiers[pair.usage_id], identifiers[pair.other_id], GRADED
            self._names.setdefault(key, self._add(key, pair.name, pair.extra))
        judgments = [row for judgment in evidence.judgments for row in self._judgments(judgment)]
        return {
            "uses": [self._use(usage) | word for usage in export.usages(evidence)],
            "senses": [
                sense.extra | word | {"senseID": sense.key, "definition": sense.gloss}
                for sense in self._senses.values()
            ],
            "instances": list(self._rows.values()),
            "judgments": judgments,
        }

    def _use(self, usage: Any) -> dict[str, Any]:
        details = {name: getattr(usage, name) for name in ("pos", "date", "description")}
        details["group"] = self._export.names.periods.get(usage.period_id)
        cells = usage.identifier, usage.context, usage.target, usage.sentence
        known = dict(zip(COLUMNS["uses"], cells, strict=False))
        return {name: value for name, value in details.items() if value} | usage.extra | known

    def _judgments(self, row: Any) -> Iterator[dict[str, Any]]:
        identifiers = self._evidence.identifiers
        answers: dict[tuple[str, str], Any]
        if row.task == Task.SENSES:
            undecided = row.value in (Value.CANNOT_DECIDE, Value.AMBIGUOUS)
            answers = {
                (sense.key, FITS): NO_LABEL if undecided else int(pk in named(row))
                for pk, sense in self._senses.items()
            }
        else:
            second = identifiers[row.other_id] if row.other_id else self._senses[row.sense_id].key
            answers = {(second, GRADED): row.value or NO_LABEL}
        details = json.loads(row.extra_json) | ({"round": row.round} if row.round else {})
        for (second, labels), label in answers.items():
            if (key := (identifiers[row.usage_id], second, labels)) not in self._names:
                self._names[key] = self._add(key, "", {})
            cells = self._names[key], label, row.comment, self._export.annotator(row.annotator_id)
            yield details | dict(zip(COLUMNS["judgments"], cells, strict=True))

    def _add(self, key: tuple[str, str, str], name: str, extra: dict[str, str]) -> str:
        name = name or f"{len(self._rows)}_{self._evidence.word.lemma}"
        while name in self._rows:
            name += f"_{len(self._rows)}"
        cells = name, ",".join(key[:2]), key[2], NO_LABEL
        self._rows[name] = extra | dict(zip(COLUMNS["instances"], cells, strict=True))
        return name


FORMAT = Format(
    _("PhiTag: uses, senses, instances, judgments and the tutorial"),
    [
        wug_readers.USES,
        wug_readers.SENSES,
        phitag_readers.INSTANCES,
        phitag_readers.JUDGMENTS,
        *phitag_tutorial.READERS,
    ],
    write,
)
