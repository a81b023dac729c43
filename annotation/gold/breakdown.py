"""Agreement annotator by annotator, and by period and round, from the words' tallies."""

from collections import Counter
from collections.abc import Callable
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from lscd_core.arrays import Ints
from lscd_site.annotation.gold import agreement
from lscd_site.annotation.gold.tallies import Tally, grouped
from lscd_site.annotation.models import Task


def details(words: list[dict[str, Any]]) -> dict[str, Any]:
    """By task: figures for `annotators`, `couples` and `rounds`, and for pairs also `periods`.

    `confusion` adds up all couples' tables. Senses have tables only for a single word.
    """
    found: dict[str, Any] = {}
    for task, pairs in agreement.scaled(words).items():
        whole, given = agreement.total(pairs), Counter[int]()
        for word in pairs:
            given.update(dict(word["judgments"]))
        found[task] = _people([whole], _on_scale, with_tables=True) | {
            "judgments": sorted(given.items()),
            "totals": whole.totals.tolist(),
            **{
                name: [
                    {key: parts[0][key]} | agreement.pair_figures(agreement.total(parts))
                    for parts in _parts([word[name] for word in pairs], key)
                ]
                for name, key in (("periods", "periods"), ("rounds", "round"))
            },
        }
    if strata := agreement.sense_strata(words):
        found[Task.SENSES] = _people(strata, _of_senses, with_tables=len(strata) == 1) | {
            "answers": next(word["answers"] for word in words if "answers" in word),
            "rounds": [
                {"round": parts[0]["round"]} | agreement.sense_figures([*map(Tally.load, parts)])
                for parts in _parts([word.get("sense_rounds", []) for word in words], "round")
            ],
        }
    return found


def _parts(words: list[list[dict[str, Any]]], key: str) -> list[list[dict[str, Any]]]:
    return list(grouped(chain.from_iterable(words), lambda part: str(part[key])).values())


def _on_scale(tables: list[Ints]) -> dict[str, Any]:
    return agreement.pair_figures(_as_tally(tables))


def _of_senses(tables: list[Ints]) -> dict[str, Any]:
    return agreement.sense_figures([_as_tally([table]) for table in tables])


def _as_tally(tables: list[Ints]) -> Tally:
    """Each comparison of two annotators becomes an item."""
    table = np.sum(tables, axis=0)
    both = (table + table.T).astype(float)
    confusions = {(n, n): table for n, table in enumerate(tables)}
    return Tally(both.sum(axis=0), both, confusions, int(table.sum()), int(np.trace(table)))


def _people(
    strata: list[Tally], figures: Callable[[list[Ints]], dict[str, Any]], *, with_tables: bool
) -> dict[str, Any]:
    tables = [entry for tally in strata for entry in tally.confusions.items()]
    sides = [side for (a, b), table in tables for side in ((a, table), (b, table.T))]
    annotators = grouped(sides, itemgetter(0))
    couples = grouped(tables, itemgetter(0)) if len(annotators) <= agreement.MAX_ANNOTATORS else {}
    return {
        "annotators": [
            {"annotator": pk} | figures([table for _, table in mine])
            for pk, mine in sorted(annotators.items())
        ],
        "couples": [
            {"annotators": couple, "confusion": mine[0][1].tolist() if with_tables else None}
            | figures([table for _, table in mine])
            for couple, mine in sorted(couples.items())
        ],
        "confusion": np.sum([t for _, t in tables], axis=0).tolist()
        if with_tables and tables
        else None,
    }
