"""The project page's table: one row a word, for one pair of periods."""

from typing import Any

from lscd_site.annotation.gold.queries import gold_of, words_with_gold
from lscd_site.datasets.models import Period, Project, Word

DESCENDING = {"graded": True, "compare": False, "alpha": False, "kappa": False, "usages": True}
"""The sortable columns. Each puts first the words that deserve a look."""


def rank(project: Project, between: tuple[Period, Period] | None, by: str) -> list[dict[str, Any]]:
    ids = (between[0].pk, between[1].pk) if between else None
    rows = [_row(word, ids) for word in words_with_gold(project)]
    rows.sort(key=lambda row: row["lemma"].casefold())
    if by in DESCENDING:
        sign = -1 if DESCENDING[by] else 1
        rows.sort(key=lambda row: (row.get(by) is None, sign * (row.get(by) or 0)))
    return rows


def _row(word: Word, periods: tuple[int, int] | None) -> dict[str, Any]:
    def between(part: dict[str, Any] | None) -> dict[str, Any]:
        changes = part["changes"] if part else []
        return next((c for c in changes if (c["period1"], c["period2"]) == periods), {})

    row = {"id": word.pk, "lemma": word.lemma}
    if not (gold := gold_of(word)):
        return row
    pairs = between(gold.pairs)
    return row | {
        "usages": gold.usage_count,
        "has_pairs": bool(gold.pairs),
        "has_senses": bool(gold.senses),
        "clusters": gold.pairs["stats"]["clusters"] if gold.pairs else None,
        "graded": pairs.get("change_graded"),
        "compare": pairs.get("COMPARE"),
        "gain": pairs.get("change_binary_gain"),
        "loss": pairs.get("change_binary_loss"),
        "labels": between(gold.senses).get("labels"),
        "alpha": gold.agreement.get("pairs", {}).get("kri_full"),
        "kappa": gold.agreement.get("senses", {}).get("kappa"),
    }
