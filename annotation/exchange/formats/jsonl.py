"""JSON Lines: one record a line, with every text exactly as it is stored."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.kinds.senses import Value, named
from lscd_site.annotation.models import Task, WordGold
from lscd_site.datasets.spans import parse_spans

FILES = ("usages", "senses", "judgments", "decisions")
_encode = json.JSONEncoder(ensure_ascii=False).encode
_LINE_BREAKS = "\x85\u2028\u2029"
"""JSON leaves these bare, but some programs split lines at them."""


def write(export: Export) -> None:
    export.folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(
                (export.folder / f"{name}.jsonl").open("w", encoding="utf-8", newline="")
            )
            for name in FILES
        }
        for evidence, gold in export.words():
            for name, record in _records(export, evidence, gold):
                line = _encode({"lemma": evidence.word.lemma} | record)
                for character in _LINE_BREAKS:
                    line = line.replace(character, f"\\u{ord(character):04x}")
                files[name].write(f"{line}\n")


def _records(export: Export, evidence: Evidence, gold: WordGold) -> Iterator[tuple[str, dict]]:
    senses = export.senses(evidence)
    clusters, labels = dict(gold.clusters), dict(gold.labels)

    def label(row: Any) -> dict[str, Any]:
        usages = [evidence.identifiers[pk] for pk in (row.usage_id, row.other_id) if pk]
        return {
            "task": row.task,
            "identifiers": usages,
            "senses": [senses[pk].key for pk in named(row)],
            "judgment": Value(row.value).name.lower() if row.task == Task.SENSES else row.value,
            "annotator": export.annotator(row.annotator_id),
            "model": export.annotators[row.annotator_id][1],
            "comment": row.comment,
        }

    for usage in export.usages(evidence):
        record = {
            "identifier": usage.identifier,
            "grouping": export.names.periods.get(usage.period_id),
            "context": usage.context,
            "target": parse_spans(usage.target),
            **{name: getattr(usage, name) for name in ("sentence", "pos", "date", "description")},
            "cluster": clusters.get(usage.id),
            "sense": senses[labels[usage.id]].key if usage.id in labels else None,
            "extra": usage.extra,
        }
        yield "usages", record
    for sense in senses.values():
        yield "senses", {"sense": sense.key, "gloss": sense.gloss, "extra": sense.extra}
    for row in evidence.judgments:
        yield "judgments", label(row) | {"round": row.round, "extra": json.loads(row.extra_json)}
    for row in evidence.decisions.values():
        yield "decisions", label(row)


FORMAT = Format(_("JSON Lines: usages, senses, judgments and decisions, for scripts"), [], write)
