"""Agreement figures for one word or many, from their tallies."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from lscd_core import agreement
from lscd_core.uncertainty import intervals
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.figures import ends, ratio, stored
from lscd_site.annotation.gold.tallies import SCALED, Tally, grouped, sense_labels, sense_ratings
from lscd_site.annotation.models import Task

MAX_ANNOTATORS = 30
"""With more, as in a crowd study, figures for every two annotators are left out."""


def figures(words: list[dict[str, Any]]) -> dict[str, Any]:
    """Figures by task. `undefined` gives the reason for those that are None."""
    result: dict[str, Any] = {}
    for task, tallies in scaled(words).items():
        judgments = sum(count for word in tallies for _, count in word["judgments"])
        zeros = sum(word["zeros"] for word in tallies) / judgments
        result[task] = pair_figures(total(tallies)) | {"judgments_total": judgments, "zeros": zeros}
    if senses := [word[Task.SENSES] for word in words if Task.SENSES in word]:
        by_period = grouped((part for word in senses for part in word), itemgetter("period"))
        result[Task.SENSES] = sense_figures(sense_strata(words)) | {
            "periods": [
                {"period": pk} | sense_figures([Tally.load(part) for part in parts])
                for pk, parts in by_period.items()
            ]
        }
    return result


def of_word(evidence: Evidence, tallies: dict[str, Any]) -> dict[str, Any]:
    """A word's figures, with intervals for α and, where two annotators did the work, for κ."""
    found = figures([tallies])
    if found.get(Task.PAIRS, {}).get("shared"):
        ratings, pairs = evidence.graph.ratings(), evidence.graph.pairs
        found[Task.PAIRS] |= ends("kri_full", intervals.alpha(ratings, pairs, level="ordinal"))
        if len(couples := list(ratings.confusions())) == 1:
            kappa = intervals.kappa(ratings, couples[0], pairs, weights="linear")
            found[Task.PAIRS] |= ends("kappa_weighted", kappa)
    if found.get(Task.SENSES, {}).get("shared"):
        ratings = sense_ratings(*sense_labels(evidence))
        found[Task.SENSES] |= ends("alpha", intervals.alpha(ratings, level="nominal"))
        if len(couples := list(ratings.confusions())) == 1:
            found[Task.SENSES] |= ends("kappa", intervals.kappa(ratings, couples[0]))
    return found


def of_project(words: list[dict[str, Any]]) -> dict[str, Any]:
    """The figures of all words, with intervals from resampling words."""
    found = figures(words)
    for task, tallies in scaled(words).items():
        found[task] |= scale_intervals([Tally.load(tally) for tally in tallies])
    if Task.SENSES in found:
        terms = [
            sum(map(agreement.kappa_terms, tally.confusions.values()), np.zeros(2))
            for tally in sense_strata(words)
        ]
        found[Task.SENSES] |= _over("kappa", terms, agreement.beyond_chance)
    return found


def scale_intervals(words: list[Tally]) -> dict[str, Any]:
    alpha = partial(agreement.alpha, level="ordinal")
    found = _over("kri_full", [tally.coincidences for tally in words], alpha)
    couples = sorted({couple for tally in words for couple in tally.confusions})
    if 0 < len({who for couple in couples for who in couple}) <= MAX_ANNOTATORS:
        none = np.zeros_like(words[0].coincidences)
        stacks = [[tally.confusions.get(couple, none) for couple in couples] for tally in words]
        found |= _over("kappa_weighted", stacks, partial(agreement.mean_kappa, weights="linear"))
    return found


def _over(name: str, tables: list[Any], statistic: Callable[..., float]) -> dict[str, Any]:
    return ends(name, intervals.over_words(tables, statistic))


def scaled(words: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """The words' tallies for each task on the scale that has any."""
    found = {task.value: [word[task] for word in words if task in word] for task in SCALED}
    return {task: tallies for task, tallies in found.items() if tallies}


def total(tallies: list[dict[str, Any]]) -> Tally:
    return Tally.total([Tally.load(tally) for tally in tallies])


def sense_strata(words: list[dict[str, Any]]) -> list[Tally]:
    return [total(word[Task.SENSES]) for word in words if Task.SENSES in word]


def pair_figures(tally: Tally) -> dict[str, Any]:
    def mean(measure: Any, **options: Any) -> float | None:
        tables = tally.confusions.values()
        return stored(agreement.overlap_mean((measure(t, **options), int(t.sum())) for t in tables))

    return _with_reason(
        {
            "kri_full": stored(agreement.alpha(tally.coincidences, level="ordinal")),
            "spr_mean_weighted": mean(agreement.spearman),
            "kappa_weighted": mean(agreement.kappa, weights="linear"),
            "kappa_quadratic": mean(agreement.kappa, weights="quadratic"),
            "kappa": mean(agreement.kappa),
            "exact": mean(agreement.exact),
            "overlap": sum(int(table.sum()) for table in tally.confusions.values()),
            "labels": int(tally.totals.sum()),
            "shared": tally.shared,
            "unanimous": ratio(tally.unanimous, tally.shared),
        }
    )


def alpha_against(tally: Tally, whole: Tally) -> float | None:
    """`kri2`: α with the chance disagreement of the whole dataset."""
    return stored(agreement.alpha(tally.coincidences, level="ordinal", expected=whole.totals))


def sense_figures(strata: list[Tally]) -> dict[str, Any]:
    """Each word is a stratum, so that telling one word from another earns no agreement."""
    tables = [table for tally in strata for table in tally.confusions.values()]
    overlap = sum(int(table.sum()) for table in tables)
    shared = sum(tally.shared for tally in strata)
    return _with_reason(
        {
            "kappa": stored(agreement.kappa(*tables)),
            "alpha": stored(agreement.alpha(*(t.coincidences for t in strata), level="nominal")),
            "fleiss": stored(agreement.fleiss(*(tally.coincidences for tally in strata))),
            "exact": ratio(sum(int(np.trace(table)) for table in tables), overlap),
            "overlap": overlap,
            "labels": sum(int(tally.totals.sum()) for tally in strata),
            "shared": shared,
            "unanimous": ratio(sum(tally.unanimous for tally in strata), shared),
        }
    )


def _with_reason(found: dict[str, Any]) -> dict[str, Any]:
    reason = "no_variance" if found["overlap"] else "no_overlap"
    return found | {"undefined": reason if None in found.values() else None}
