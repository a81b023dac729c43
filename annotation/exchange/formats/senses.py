"""Sense-labelled tables: instances, their inventory, presence and change."""

import re
from contextlib import ExitStack
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import common
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.common import ANNOTATOR, LEMMA, PERIOD
from lscd_site.annotation.exchange.labels import UNNAMED, Label
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.readers import Reader, Row, Stage
from lscd_site.annotation.exchange.writing import TableWriter, write_table
from lscd_site.annotation.gold import queries
from lscd_site.annotation.gold.refresh import snapshots
from lscd_site.annotation.models import Task, WordGold
from lscd_site.datasets.models import Usage

SENSE = "sense true_label label sense_label sense_id gold gold_label"
INSTANCES = ["identifier", "lemma", "grouping", "sense", "context", "indexes_target_token"]
DETAILS = {"pos": "pos", "date": "date", "description": "description"}
DETAILS |= {"sentence": "indexes_target_sentence"}
TABLES = {
    "presence": ["lemma", "grouping", "sense", "count", "present"],
    "changes": ["lemma", "grouping1", "grouping2", "labels", "gained", "lost"],
    "labels": ["identifier", "lemma", "annotator", "adjudicator", "sense", "comment"],
}


def sense_key(text: str) -> str:
    """A column of numbers with a gap in it is often saved as 1.0, 2.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def read_instance(loader: Loader, row: Row) -> None:
    word, context = loader.words.get(row.need("word")), row.cells["text"]
    identifier = row["id"] or loader.usages.name(word, row.need("period"), context)
    loader.usages.add(
        row.where,
        word=word,
        lemma=row["word"],
        identifier=identifier,
        period=row["period"],
        context=context,
        target=row["span"] or (f"{row['start']}:{row['end']}" if row["start"] else ""),
        **{field: row[field] for field in DETAILS},
        extra=row.extra,
    )
    # Beside a labels file, the instances' senses are the gold that follows from those labels.
    if row["sense"] and row.table.path.with_name("labels.tsv") not in loader.files:
        sense = loader.senses(word).get(sense_key(row["sense"]))
        label = Label(row.where, Task.SENSES, word, (identifier,), row["annotator"], 1, sense)
        loader.labels.add(label)


def read_label(loader: Loader, row: Row) -> None:
    word = loader.known_word(row.need("word"))
    sense = loader.senses(word).get(sense_key(row["sense"])) if row["sense"] else None
    who = row["adjudicator"] or row["annotator"] or UNNAMED
    label = Label(row.where, Task.SENSES, word, (row.need("id"),), who, int(bool(sense)), sense)
    loader.labels.add(label._replace(comment=row["comment"], decision=bool(row["adjudicator"])))


def read_sense(loader: Loader, row: Row) -> None:
    word = loader.words.get(row.need("word"))
    loader.describe_sense(word, sense_key(row.need("sense")), row["gloss"], row.extra)


def write(export: Export) -> None:
    usages = Usage.objects.filter(word__project=export.project)
    details = [name for field, name in DETAILS.items() if usages.exclude(**{field: ""}).exists()]
    extras = usages.exclude(extra={}).values_list("extra", flat=True).iterator()
    columns = dict.fromkeys([*INSTANCES, *details, *(name for row in extras for name in row)])
    inventory: list[dict[str, Any]] = []
    with ExitStack() as files:
        tables = {
            name: files.enter_context(TableWriter(export.folder / f"{name}.tsv", list(header)))
            for name, header in (TABLES | {"instances": columns}).items()
        }
        for evidence, gold in snapshots(export.attempt, export.project, "Writing words"):
            word = {"lemma": evidence.word.lemma}
            for name, rows in _rows(export, evidence, gold).items():
                tables[name].write(row | word for row in rows)
            senses = export.names.senses[evidence.word.pk].values()
            inventory += [s.extra | word | {"sense": s.key, "gloss": s.gloss} for s in senses]
    write_table(export.folder / "senses.tsv", ["lemma", "sense", "gloss"], inventory)
    common.write(export, ".tsv")


def _rows(export: Export, evidence: Evidence, gold: WordGold) -> dict[str, list[dict[str, Any]]]:
    names, labels = export.names, dict(gold.labels)
    keys: dict[Any, str] = {pk: s.key for pk, s in names.senses[evidence.word.pk].items()}
    given = {
        "annotator": evidence.judgments_of(Task.SENSES),
        "adjudicator": evidence.decisions_of(Task.SENSES),
    }
    return {
        "instances": [
            usage.extra
            | {name: getattr(usage, field) for field, name in DETAILS.items()}
            | {
                "identifier": usage.identifier,
                "grouping": names.periods.get(usage.period_id, ""),
                "sense": keys.get(labels.get(usage.id), ""),
                "context": usage.context,
                "indexes_target_token": usage.target,
            }
            for usage in export.usages(evidence)
        ],
        "presence": queries.presence(names, gold),
        "changes": [
            change | {side: ",".join(change[side]) for side in ("gained", "lost")}
            for change in queries.sense_changes(names, gold)
        ],
        "labels": [
            {
                "identifier": evidence.identifiers[row.usage_id],
                role: export.annotator(row.annotator_id),
                "sense": keys.get(row.sense_id, ""),
                "comment": row.comment,
            }
            for role, rows in given.items()
            for row in rows
        ],
    }


FORMAT = Format(
    _("Senses: labelled instances, inventory, presence and change"),
    [
        Reader(
            "a table of usages",
            Stage.USAGES,
            read_instance,
            {"text": "text context sentence usage example", "word": LEMMA, "period": PERIOD},
            {
                "sense": SENSE,
                "id": "identifier id instance_id usage_id",
                "span": "indexes_target_token span target_span",
                "start": "start target_start",
                "end": "end target_end",
                "annotator": ANNOTATOR,
                **DETAILS,
            },
        ),
        Reader(
            "a sense inventory",
            Stage.SENSES,
            read_sense,
            {"word": LEMMA, "sense": SENSE, "gloss": "gloss definition meaning"},
            {},
        ),
        Reader(
            "a file of sense labels",
            Stage.LABELS,
            read_label,
            {"id": "identifier id", "word": LEMMA, "sense": SENSE},
            {"annotator": ANNOTATOR, "adjudicator": "adjudicator", "comment": "comment"},
        ),
    ],
    write,
)
