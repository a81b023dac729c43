"""The agreement page's tables, with names in place of ids."""

from itertools import combinations
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from lscd_core.graph import SCALE
from lscd_site.annotation.gold import breakdown, queries
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.kinds.senses import AMBIGUOUS, NONE
from lscd_site.annotation.models import ProjectGold, Task, WordGold
from lscd_site.datasets.models import Project, Sense, Word
from lscd_site.datasets.ordering import natural


def agreement(names: Names, word: Word | None) -> dict[str, Any]:
    """By task: the `figures` of the project or of one word, and their breakdowns."""
    if word:
        gold = queries.gold_of(word)
        figures, details = (gold.agreement, breakdown.details([gold.tallies])) if gold else ({}, {})
    else:
        totals = ProjectGold.objects.filter(project=names.project).first()
        figures, details = (totals.agreement, totals.details) if totals else ({}, {})
    figures = queries.named_agreement(names, figures)
    return {task: _named(names, task, figures[task], part) for task, part in details.items()}


def _named(
    names: Names, task: str, figures: dict[str, Any], part: dict[str, Any]
) -> dict[str, Any]:
    who, given = names.annotators, dict(part.get("judgments", []))
    compared = {row["annotator"]: row for row in part["annotators"]}
    annotators = [
        compared.get(pk, {}) | {"annotator": who[pk], "judgments": given.get(pk)}
        for pk in given | compared
    ]
    scaled = task != Task.SENSES
    categories = [*map(str, SCALE)] if scaled else _answers(part["answers"])
    return {
        "figures": figures,
        "categories": categories if part["confusion"] else None,
        "confusion": part["confusion"],
        "totals": part.get("totals"),
        "annotators": sorted(annotators, key=lambda row: natural(row["annotator"])),
        "couples": [
            row | {"annotators": [who[pk] for pk in row["annotators"]]} for row in part["couples"]
        ],
        "periods": _periods(names, part["periods"]) if scaled else figures["periods"],
        "rounds": sorted(part["rounds"], key=lambda row: natural(row["round"])),
    }


def _periods(names: Names, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Pairs within each period, and then across each two."""
    found = {frozenset(row["periods"]): row for row in rows}
    spans = [*zip(names.periods), *combinations(names.periods, 2)]
    return [
        {key: value for key, value in row.items() if key != "periods"}
        | {"period": " – ".join(names.periods[pk] for pk in span)}
        for span in spans
        if (row := found.get(frozenset(span)))
    ]


def _answers(answers: list[list[int]]) -> list[str]:
    ids = {pk for answer in answers for pk in answer}
    keys = dict(Sense.ever.filter(pk__in=ids).values_list("id", "key"))
    keys |= {AMBIGUOUS: _("Ambiguous"), NONE: _("None of these")}
    return [" + ".join(keys[pk] for pk in answer) for answer in answers]


def shaded(categories: list[str], confusion: list[list[int]]) -> dict[str, Any]:
    """A confusion matrix with a shade from 0 to 4 for each cell, and its commonest mix-ups."""
    table = np.array(confusion)
    shades = np.ceil(4 * np.sqrt(table / table.max())).astype(int).tolist()
    mixed = np.triu(table + table.T, 1)
    worst = sorted(zip(*mixed.nonzero(), strict=True), key=lambda cell: -mixed[cell])[:3]
    return {
        "categories": categories,
        "rows": [
            (name, list(zip(counts, tones, strict=True)))
            for name, counts, tones in zip(categories, confusion, shades, strict=True)
        ],
        "mixups": [
            (categories[a], categories[b], 100 * mixed[a, b] / mixed.sum()) for a, b in worst
        ],
    }


def grid(couples: list[dict[str, Any]], figure: str) -> list[tuple[str, list[Any]]]:
    """Annotator by annotator. Each cell has the couple's `number`, its figure and a shade."""
    cells = {
        frozenset(couple["annotators"]): couple
        | {"number": number, "figure": couple[figure]}
        | {"shade": int(np.clip(5 * (couple[figure] or 0), 0, 4))}
        for number, couple in enumerate(couples, 1)
    }
    people = sorted({name for couple in cells for name in couple}, key=natural)
    return [(a, [cells.get(frozenset((a, b))) for b in people]) for a in people]


def words(project: Project, task: str) -> list[dict[str, Any]]:
    """Each word's figures, the lowest agreement first."""
    golds = WordGold.objects.filter(word__project=project).order_by("word__lemma")
    rows = [
        {"id": pk, "lemma": lemma} | figures[task]
        for pk, lemma, figures in golds.values_list("pk", "word__lemma", "agreement")
        if task in figures
    ]
    key = "alpha" if task == Task.SENSES else "kri_full"
    return sorted(rows, key=lambda r: (r[key] is None, r[key] or 0))
