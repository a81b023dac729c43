"""A word's gold from sense labels."""

from collections import Counter
from itertools import combinations
from typing import Any

from lscd_core import senses
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.models import Task
from lscd_site.datasets.models import Period, Project


def labels(evidence: Evidence) -> dict[int, int]:
    """The gold sense of every usage that has one: the decision, or else the majority's."""
    chosen = {
        subject.usage_id: senses.majority(j.sense_id for j in judgments if j.sense_id)
        for subject, judgments in evidence.by_subject.items()
        if subject.task == Task.SENSES
    }
    chosen |= {d.usage_id: d.sense_id for d in evidence.decisions_of(Task.SENSES)}
    return {usage: sense for usage, sense in chosen.items() if sense}


def compute(
    project: Project, periods: list[Period], evidence: Evidence, gold: dict[int, int]
) -> dict[str, Any] | None:
    """`periods`, each with its `counts` and `present` senses, and `changes` for every two.

    In a period without labelled usages `present` is None, and so are its changes' `labels`.
    """
    if not gold:
        return None
    counts: dict[int, Counter[int]] = {period.pk: Counter() for period in periods}
    for usage in evidence.usages:
        if usage.id in gold and usage.period_id in counts:
            counts[usage.period_id][gold[usage.id]] += 1
    present = {pk: senses.present(n, minimum=project.min_instances) for pk, n in counts.items()}
    changes = {(a, b): senses.change(present[a], present[b]) for a, b in combinations(present, 2)}
    return {
        "labelled": len(gold),
        "periods": [
            {
                "period": pk,
                "counts": sorted(counts[pk].items()),
                "present": None if found is None else sorted(found),
            }
            for pk, found in present.items()
        ],
        "changes": [
            {
                "period1": a,
                "period2": b,
                "labels": change.labels if change else None,
                "gained": sorted(change.gained) if change else [],
                "lost": sorted(change.lost) if change else [],
            }
            for (a, b), change in changes.items()
        ],
    }
