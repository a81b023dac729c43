"""The project page's table: one row a word, for one pair of periods."""

from itertools import combinations
from typing import Any

from lscd_site.annotation.gold.queries import gold_of, words_with_gold
from lscd_site.datasets.models import Period, Project, Word

type Span = tuple[Period, Period]

DESCENDING = {
    **dict.fromkeys(("graded", "sense_graded", "need", "usages"), True),
    **dict.fromkeys(("compare", "alpha", "kappa"), False),
}
"""The sortable columns. Each puts first the words that deserve a look."""


def spans(project: Project, wanted: str) -> tuple[dict[str, Span], Span | None]:
    """Every two periods by their key, and the wanted two or else the first and the last."""
    periods = list(project.periods.all())
    found = {f"{a.pk}-{b.pk}": (a, b) for a, b in combinations(periods, 2)}
    return found, found.get(wanted, (periods[0], periods[-1])) if found else None


def change_in(part: dict[str, Any] | None, span: Span | None) -> dict[str, Any]:
    """From a word's `pairs` or `senses`."""
    changes, ids = part["changes"] if part else [], span and (span[0].pk, span[1].pk)
    return next((c for c in changes if (c["period1"], c["period2"]) == ids), {})


def rank(project: Project, span: Span | None, by: str) -> list[dict[str, Any]]:
    """Words without graded change follow, by their senses' change or by COMPARE."""
    rows = [_row(word, span) for word in words_with_gold(project)]
    rows.sort(key=lambda row: row["lemma"].casefold())
    for key in ("compare", "sense_graded", by) if by == "graded" else (by,):
        if key in DESCENDING:
            sign = -1 if DESCENDING[key] else 1
            rows.sort(key=lambda row: (row.get(key) is None, sign * (row.get(key) or 0)))
    return rows


def _row(word: Word, span: Span | None) -> dict[str, Any]:
    row = {"id": word.pk, "lemma": word.lemma}
    if not (gold := gold_of(word)):
        return row
    pairs, senses = change_in(gold.pairs, span), change_in(gold.senses, span)
    return row | {
        "usages": gold.usage_count,
        "graph": gold.pairs,
        "has_senses": bool(gold.senses),
        "change": pairs,
        "graded": None if pairs.get("incomplete") else pairs.get("change_graded"),
        "compare": pairs.get("COMPARE"),
        "need": gold.pairs["need"]["score"] if gold.pairs else None,
        "senses": senses,
        "sense_graded": senses.get("graded"),
        "agreement": gold.agreement,
        "alpha": gold.agreement.get("pairs", {}).get("kri_full"),
        "kappa": gold.agreement.get("senses", {}).get("kappa"),
    }
