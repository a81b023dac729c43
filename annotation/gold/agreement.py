"""Agreement figures for one word or many, from their tallies."""

from collections import defaultdict
from typing import Any

import numpy as np

from lscd_core import agreement
from lscd_site.annotation.gold.figures import ratio, stored
from lscd_site.annotation.gold.tallies import Tally
from lscd_site.annotation.models import Task


def figures(words: list[dict[str, Any]]) -> dict[str, Any]:
    """Figures by task. `undefined` gives the reason for those that are None."""
    result: dict[str, Any] = {}
    if pairs := [word[Task.PAIRS] for word in words if Task.PAIRS in word]:
        judgments = sum(count for word in pairs for _, count in word["judgments"])
        total = Tally.total([Tally.load(word) for word in pairs])
        result[Task.PAIRS] = pair_figures(total) | {"judgments_total": judgments}
    if senses := [word[Task.SENSES] for word in words if Task.SENSES in word]:
        by_period = defaultdict(list)
        by_word = []
        for word in senses:
            tallies = {part["period"]: Tally.load(part) for part in word}
            by_word.append(Tally.total(list(tallies.values())))
            for period, tally in tallies.items():
                by_period[period].append(tally)
        result[Task.SENSES] = sense_figures(by_word) | {
            "periods": [{"period": pk} | sense_figures(strata) for pk, strata in by_period.items()]
        }
    return result


def pair_figures(tally: Tally) -> dict[str, Any]:
    def mean(measure: Any, **options: Any) -> float | None:
        tables = tally.confusions.values()
        return stored(agreement.overlap_mean((measure(t, **options), int(t.sum())) for t in tables))

    return _with_reason(
        {
            "kri_full": stored(agreement.alpha(tally.coincidences, level="ordinal")),
            "spr_mean_weighted": mean(agreement.spearman),
            "kappa_weighted": mean(agreement.kappa, weights="linear"),
            "exact": mean(agreement.exact),
            "overlap": sum(int(table.sum()) for table in tally.confusions.values()),
            "labels": int(tally.totals.sum()),
        }
    )


def alpha_against(tally: Tally, whole: Tally) -> float | None:
    """`kri2`: α with the chance disagreement of the whole dataset."""
    return stored(agreement.alpha(tally.coincidences, level="ordinal", expected=whole.totals))


def sense_figures(strata: list[Tally]) -> dict[str, Any]:
    """Each word is a stratum, so that telling one word from another earns no agreement."""
    tables = [table for tally in strata for table in tally.confusions.values()]
    overlap = sum(int(table.sum()) for table in tables)
    return _with_reason(
        {
            "kappa": stored(agreement.kappa(*tables)),
            "alpha": stored(agreement.alpha(*(t.coincidences for t in strata), level="nominal")),
            "exact": ratio(sum(int(np.trace(table)) for table in tables), overlap),
            "overlap": overlap,
            "labels": sum(int(tally.totals.sum()) for tally in strata),
        }
    )


def _with_reason(found: dict[str, Any]) -> dict[str, Any]:
    reason = "no_variance" if found["overlap"] else "no_overlap"
    return found | {"undefined": reason if None in found.values() else None}
