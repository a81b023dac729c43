"""One word's rows in each table of `layout.TABLES`, still without their lemma and split."""

import json
import math
from collections import defaultdict
from typing import Any

import numpy as np

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold import queries, sense_queries
from lscd_site.annotation.kinds.senses import named
from lscd_site.annotation.models import Task, WordGold
from lscd_site.annotation.releases.cleaning import quality
from lscd_site.annotation.releases.frozen import Frozen
from lscd_site.annotation.releases.layout import TABLES
from lscd_site.datasets.spans import parse_spans

type Rows = list[dict[str, Any]]


def of_word(frozen: Frozen, evidence: Evidence, gold: WordGold) -> dict[str, Rows]:
    full = usages(frozen, evidence, gold)
    stats = gold.pairs["stats"] if gold.pairs else {}
    found = {
        "usages": full,
        "pairs": _pairs(evidence, full),
        "judgments": _judgments(frozen, evidence),
    }
    summaries = {
        "changes": _changes(frozen, gold),
        "senses": sense_queries.presence(frozen.names, gold),
        "words": [stats | quality(gold) | {"usages": len(full)}],
    }
    return found | {
        table: [{name: row.get(name) for name in TABLES[table].columns} for row in rows]
        for table, rows in summaries.items()
    }


def usages(frozen: Frozen, evidence: Evidence, gold: WordGold) -> Rows:
    """In the order of `evidence.usages`."""
    clusters, labels, keys = dict(gold.clusters), dict(gold.labels), _sense_keys(frozen, evidence)
    rows = []
    for usage in sorted(frozen.usages(evidence), key=lambda usage: evidence.index[usage.id]):
        start, end = next(iter(parse_spans(usage.target)), (None, None))
        rows.append(
            {
                "lemma": evidence.word.lemma,
                "identifier": usage.identifier,
                "grouping": frozen.names.periods.get(usage.period_id),
                "context": usage.context,
                "start": start,
                "end": end,
                "indexes_target_token": usage.target,
                "indexes_target_sentence": usage.sentence,
                "pos": usage.pos,
                "date": usage.date,
                "cluster": clusters.get(usage.id),
                "sense": keys.get(labels.get(usage.id)),
                "extra": json.dumps(usage.extra, ensure_ascii=False, sort_keys=True),
            }
        )
    return rows


def _pairs(evidence: Evidence, usages: Rows) -> Rows:
    graph, at = evidence.graph, evidence.index
    shown = ("identifier", "grouping", "context", "start", "end")
    first, second = ([{f"{name}{n}": u[name] for name in shown} for u in usages] for n in "12")
    decided = {
        tuple(sorted((at[row.usage_id], at[row.other_id])))
        for row in evidence.decisions_of(Task.PAIRS)
    }
    counts = np.bincount(graph.pair, minlength=len(graph.pairs)).tolist()
    columns = (graph.pairs.tolist(), graph.weights.tolist(), counts)
    return [
        first[a]
        | second[b]
        | {
            "relatedness": None if math.isnan(weight) else weight,
            "annotators": count,
            "adjudicated": int((a, b) in decided),
        }
        for (a, b), weight, count in zip(*columns, strict=True)
    ]


def _judgments(frozen: Frozen, evidence: Evidence) -> Rows:
    keys, names = _sense_keys(frozen, evidence), evidence.identifiers

    def given(row: Any, sense: int | None, **cells: Any) -> dict[str, Any]:
        who = frozen.annotator(row.annotator_id)
        by_model = int(frozen.annotators[row.annotator_id][1])
        about = {"identifier1": None, "identifier2": None, "grouping": None}
        return about | cells | {"sense": keys.get(sense), "annotator": who, "by_model": by_model}

    labels = [
        given(
            row,
            sense,
            task=row.task,
            identifier1=names[row.usage_id],
            identifier2=names.get(row.other_id),
            value=row.value,
            decision=decision,
        )
        for decision, rows in enumerate([evidence.judgments, evidence.decisions.values()])
        for row in rows
        for sense in named(row) or (None,)
    ]
    return labels + [
        given(
            mark,
            mark.sense_id,
            task="presence",
            grouping=frozen.names.periods[mark.period_id],
            value=int(mark.present),
            decision=int(mark.decision),
        )
        for mark in evidence.marks
        if mark.present is not None
    ]


def _changes(frozen: Frozen, gold: WordGold) -> Rows:
    found: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for change in queries.pair_changes(frozen.names, gold):
        found[change["grouping1"], change["grouping2"]] |= change
    for change in sense_queries.sense_changes(frozen.names, gold):
        found[change["grouping1"], change["grouping2"]] |= {
            "grouping1": change["grouping1"],
            "grouping2": change["grouping2"],
            "sense_change": change["labels"],
            "sense_graded": change["graded"],
        }
    return list(found.values())


def _sense_keys(frozen: Frozen, evidence: Evidence) -> dict[Any, str]:
    return {pk: sense.key for pk, sense in frozen.names.senses[evidence.word.pk].items()}
