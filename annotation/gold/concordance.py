"""A word's usages as lines around the target, and one usage with its judged pairs."""

import unicodedata
from typing import Any

import numpy as np

from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.gold import drawing, groups
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.models import Pin, WordGold
from lscd_site.datasets.models import Usage, Word
from lscd_site.datasets.spans import parse_spans

REACH = 70
MAX_PAIRS = 150


def line(context: str, target: str) -> tuple[str, str, str]:
    """The text before the target, the target, and the text after it."""
    start, end = next(iter(parse_spans(target)), (0, 0))
    before = "…" * (start > REACH) + context[max(start - REACH, 0) : start]
    after = context[end : end + REACH] + "…" * (end + REACH < len(context))
    return before, context[start:end], after


def right_to_left(text: str) -> bool:
    strong = (way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def ordered(
    names: Names, word: Word, gold: WordGold | None, *, by: str, period: int | None, text: str
) -> list[int]:
    """The ids of the usages that match, by `left`, `right`, `cluster`, `sense` or else period."""
    usages = word.usages.order_by("period__position", "date", "id")
    if period:
        usages = usages.filter(period_id=period)
    if text or by in ("left", "right"):
        rows = usages.values_list("id", "context", "target")
        lines = {pk: line(c, t) for pk, c, t in rows.iterator() if text.casefold() in c.casefold()}
        ids = list(lines)
    else:
        ids = list(usages.values_list("id", flat=True))
    if by == "left":
        return sorted(ids, key=lambda pk: lines[pk][0].casefold().split()[::-1])
    if by == "right":
        return sorted(ids, key=lambda pk: lines[pk][2].casefold().split())
    rank = {}
    if gold and by == "cluster":
        rank = {usage: cluster % len(gold.clusters) for usage, cluster in gold.clusters}
    elif gold and by == "sense":
        place = {pk: n for n, pk in enumerate(names.senses[word.pk])}
        rank = {usage: place[sense] for usage, sense in gold.labels if sense in place}
    return sorted(ids, key=lambda pk: rank.get(pk, np.inf))


def lines(
    names: Names, gold: WordGold | None, found: list[groups.Group], ids: list[int]
) -> list[dict[str, Any]]:
    usages = Usage.objects.select_related("period").defer("extra").in_bulk(ids)
    cluster_of, sense_of = (dict(gold.clusters), dict(gold.labels)) if gold else ({}, {})
    group_of = {group.number: group for group in found}
    return [
        {
            "usage": usage,
            "line": line(usage.context, usage.target),
            "cluster": cluster_of.get(usage.pk),
            "group": group_of.get(cluster_of.get(usage.pk, -1)),
            "sense": names.senses[usage.word_id].get(sense_of.get(usage.pk, 0)),
        }
        for usage in map(usages.__getitem__, ids)
    ]


def pairs_of(names: Names, gold: WordGold, usage: int) -> list[dict[str, Any]]:
    """A usage's judged or pinned pairs: pins and conflicts first, and then by falling weight."""
    evidence = evidences.load(names.project, gold.word)
    graph, at = evidence.graph, evidence.index.get(usage, -1)
    wrong = drawing.conflicts(graph, drawing.labels_of(evidence, gold), names.project.threshold)
    decided = {(s.usage_id, s.other_id) for s in evidence.decisions}
    found = {}
    for edge in np.flatnonzero((graph.pairs == at).any(axis=1)):
        other = evidence.usages[graph.pairs[edge].sum() - at].id
        mine = slice(*np.searchsorted(graph.pair, [edge, edge + 1]))
        values = zip(graph.annotator[mine].tolist(), graph.value[mine].tolist(), strict=True)
        found[other] = blank(other) | {
            "weight": None if np.isnan(weight := graph.weights[edge]) else float(weight),
            "conflict": bool(wrong[edge]),
            "decided": (min(usage, other), max(usage, other)) in decided,
            "judgments": [{"annotator": names.annotators[pk], "value": v} for pk, v in values],
        }
    for a, b, together in Pin.objects.filter(word=gold.word).values_list(
        "usage", "other", "together"
    ):
        if usage in (a, b):
            found.setdefault(a + b - usage, blank(a + b - usage))["together"] = together
    return sorted(
        found.values(),
        key=lambda p: (p["together"] is None, not p["conflict"], -(p["weight"] or 0)),
    )


def blank(other: int) -> dict[str, Any]:
    """A pair that nobody has judged or pinned."""
    unknown = {"weight": None, "together": None, "conflict": False, "decided": False}
    return {"other": other, "judgments": []} | unknown
