"""Sense-labelled tables: instances, their inventory, presence and change."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import common, presence_readers, sense_readers
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.sense_cells import joined, spelled
from lscd_site.annotation.exchange.formats.sense_readers import DESCRIPTION, DETAILS
from lscd_site.annotation.exchange.writing import TableWriter, write_table
from lscd_site.annotation.gold import sense_queries
from lscd_site.annotation.gold.senses import wic_pairs
from lscd_site.annotation.kinds.senses import answer
from lscd_site.annotation.models import Task, WordGold
from lscd_site.datasets.models import Usage

INSTANCES = ["identifier", "lemma", "grouping", "sense", "context", "indexes_target_token"]
TABLES = {
    "presence": "lemma grouping sense count present basis among weak",
    "changes": "lemma grouping1 grouping2 labels gained lost graded weak",
    "wic": "lemma identifier1 identifier2 same_sense",
    "labels": "identifier lemma annotator adjudicator sense comment",
    "ratings": "identifier lemma annotator sense rating comment",
    "marks": "lemma grouping sense annotator adjudicator present proof quorum comment",
}

type Rows = Iterator[dict[str, Any]]


def write(export: Export) -> None:
    usages = Usage.objects.filter(word__in=export.word_set)
    details = [name for field, name in DETAILS.items() if usages.exclude(**{field: ""}).exists()]
    extras = usages.exclude(extra={}).values_list("extra", flat=True).iterator()
    headers = {name: columns.split() for name, columns in TABLES.items()}
    others = (name for row in extras for name in row)
    headers["instances"] = list(dict.fromkeys([*INSTANCES, *details, *others]))
    inventory: list[dict[str, Any]] = []
    with ExitStack() as files:
        tables = {
            name: files.enter_context(TableWriter(export.folder / f"{name}.tsv", header))
            for name, header in headers.items()
        }
        for evidence, gold in export.words():
            rows, word = _WordRows(export, evidence, gold), {"lemma": evidence.word.lemma}
            for name, table in tables.items():
                table.write(row | word for row in getattr(rows, name)())
            inventory += [row | word for row in rows.inventory()]
    write_table(export.folder / "senses.tsv", ["lemma", "sense", "gloss", *DESCRIPTION], inventory)
    common.write(export, ".tsv")


class _WordRows:
    """A method for each file."""

    def __init__(self, export: Export, evidence: Evidence, gold: WordGold) -> None:
        self.export, self.evidence, self.gold = export, evidence, gold
        self.senses = export.names.senses[evidence.word.pk] = export.senses(evidence)
        self.keys: dict[Any, str] = {pk: sense.key for pk, sense in self.senses.items()}

    def inventory(self) -> Rows:
        for sense in self.senses.values():
            row = sense.extra | {name: getattr(sense, name) for name in ("gloss", *DESCRIPTION)}
            yield row | {"sense": sense.key, "examples": joined(sense.examples.splitlines())}

    def instances(self) -> Rows:
        labels, periods = dict(self.gold.labels), self.export.names.periods
        for usage in self.export.usages(self.evidence):
            yield (
                usage.extra
                | {name: getattr(usage, field) for field, name in DETAILS.items()}
                | {
                    "identifier": usage.identifier,
                    "grouping": periods.get(usage.period_id, ""),
                    "sense": self.keys.get(labels.get(usage.id), ""),
                    "context": usage.context,
                    "indexes_target_token": usage.target,
                }
            )

    def presence(self) -> Rows:
        for cell in sense_queries.presence(self.export.names, self.gold):
            yield cell | {"weak": int(cell["weak"])}

    def changes(self) -> Rows:
        for change in sense_queries.sense_changes(self.export.names, self.gold):
            yield change | {side: ",".join(change[side]) for side in ("gained", "lost", "weak")}

    def wic(self) -> Rows:
        names = self.evidence.identifiers
        for a, b, same in wic_pairs(self.evidence, self.gold):
            yield {"identifier1": names[a], "identifier2": names[b], "same_sense": int(same)}

    def labels(self) -> Rows:
        for role, rows in (
            ("annotator", self.evidence.judgments_of(Task.SENSES)),
            ("adjudicator", self.evidence.decisions_of(Task.SENSES)),
        ):
            for row in rows:
                yield self._said(row, role) | {"sense": spelled(answer(row), self.keys)}

    def ratings(self) -> Rows:
        for row in self.evidence.judgments_of(Task.RATINGS):
            rating = {"sense": self.keys[row.sense_id], "rating": row.value}
            yield self._said(row, "annotator") | rating

    def marks(self) -> Rows:
        names = self.evidence.identifiers
        for mark in (mark for mark in self.evidence.marks if mark.sense_id in self.keys):
            role = "adjudicator" if mark.decision else "annotator"
            yield {
                "grouping": self.export.names.periods[mark.period_id],
                "sense": self.keys[mark.sense_id],
                role: self.export.annotator(mark.annotator_id),
                "present": "" if mark.present is None else int(mark.present),
                "proof": joined(names[usage] for usage in mark.proof if usage in names),
                "quorum": mark.quorum,
                "comment": mark.comment,
            }

    def _said(self, row: Any, role: str) -> dict[str, Any]:
        return {
            "identifier": self.evidence.identifiers[row.usage_id],
            role: self.export.annotator(row.annotator_id),
            "comment": row.comment,
        }


FORMAT = Format(
    _("Senses: labelled instances, inventory, presence and change"),
    [*sense_readers.READERS, *presence_readers.READERS],
    write,
)
