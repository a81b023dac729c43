"""Stored sense gold, with names in place of ids."""

from typing import TYPE_CHECKING, Any

from lscd_core import senses
from lscd_site.annotation.models import WordGold
from lscd_site.datasets.models import Project

if TYPE_CHECKING:
    from lscd_site.annotation.gold.queries import Names

UNKNOWN = {"present": None, "basis": "", "among": 0, "weak": False, "conflict": ""}


def sense_changes(names: Names, gold: WordGold) -> list[dict[str, Any]]:
    inventory = names.senses[gold.word_id]
    return [
        names.groupings(change)
        | {
            side: [sense.key for pk, sense in inventory.items() if pk in change[side]]
            for side in ("gained", "lost", "weak")
        }
        for change in (gold.senses["changes"] if gold.senses else [])
    ]


def presence(names: Names, gold: WordGold) -> list[dict[str, Any]]:
    """A row for every sense and period; `present` is 1, 0, or None where it is unknown."""
    parts = {part["period"]: part for part in gold.senses["periods"]} if gold.senses else {}
    counts = {pk: dict(part["counts"]) for pk, part in parts.items()}
    cells = {(pk, cell["sense"]): cell for pk, part in parts.items() for cell in part["cells"]}
    return [
        cell
        | {
            "sense": sense.key,
            "sense_id": sense.pk,
            "gloss": sense.gloss,
            "grouping": name,
            "period_id": pk,
            "count": counts.get(pk, {}).get(sense.pk, 0),
            "present": None if cell["present"] is None else int(cell["present"]),
        }
        for sense in names.senses[gold.word_id].values()
        for pk, name in names.periods.items()
        for cell in [cells.get((pk, sense.pk), UNKNOWN)]
    ]


def timeline(names: Names, gold: WordGold | None) -> dict[str, Any] | None:
    """What `gold/word_senses.html` shows."""
    if not gold or not gold.senses:
        return None
    inventory = names.senses[gold.word_id]
    rows: dict[int, list[dict[str, Any]]] = {pk: [] for pk in inventory}
    thin = {}
    for cell in presence(names, gold):
        rows[cell["sense_id"]].append(cell)
        if cell["weak"]:
            thin[cell["period_id"], cell["among"]] = with_chance(names.project, cell)
    for cells in rows.values():
        _name_events(cells)
    order = list(names.periods)
    return {
        "periods": list(names.periods.values()),
        "senses": [
            {
                "sense": inventory[pk],
                "cells": cells,
                "returns": senses.returns(cell["present"] for cell in cells),
            }
            for pk, cells in rows.items()
        ],
        "changes": [
            change
            | names.groupings(change)
            | {
                s: [inventory[pk] for pk in inventory if pk in change[s]]
                for s in ("gained", "lost")
            }
            for change in gold.senses["changes"]
        ],
        "thin": sorted(thin.values(), key=lambda cell: order.index(cell["period_id"])),
    }


def with_chance(project: Project, cell: dict[str, Any]) -> dict[str, Any]:
    """With `chance`: how often in 100 a rare sense is missed among this many usages."""
    chance = senses.miss_chance(cell["among"], minimum=project.min_instances)
    return cell | {"chance": int(100 * chance)}


def _name_events(cells: list[dict[str, Any]]) -> None:
    """Say in each of a sense's cells what happened since the last known period."""
    before, ever = None, False
    for cell in (cell for cell in cells if cell["present"] is not None):
        if before is not None and cell["present"] != before:
            cell["event"] = "lost" if before else "back" if ever else "gained"
        before, ever = cell["present"], ever or bool(cell["present"])
