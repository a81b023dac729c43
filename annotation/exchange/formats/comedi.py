"""The files of the CoMeDi shared task (COLING 2025): a pair's median, and its disagreement."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import combinations, groupby
from statistics import fmean, median
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from lscd_core.graph import CANNOT_DECIDE
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.writing import TableWriter
from lscd_site.datasets.models import Usage

USES = ["identifier", "lemma", "context", "indices_target_token"]
PAIR = ["identifier1", "identifier2", "lemma"]


def cleaned_median(values: list[float]) -> float | None:
    """Only where two or more could all decide, differ by at most one point, and do not tie."""
    if len(values) < 2 or CANNOT_DECIDE in values or max(values) - min(values) > 1:
        return None
    return middle if (middle := float(median(values))).is_integer() else None


def mean_disagreement(values: list[float]) -> float | None:
    """The mean absolute difference between every two annotators who could decide."""
    decided = [value for value in values if value != CANNOT_DECIDE]
    return fmean(abs(a - b) for a, b in combinations(decided, 2)) if len(decided) > 1 else None


SUBTASKS = {
    "subtask_1": ("median_cleaned", cleaned_median),
    "subtask_2": ("mean_disagreement_cleaned", mean_disagreement),
}


def write(export: Export) -> None:
    # The task's scripts look a usage up by its identifier alone.
    shared = Usage.objects.filter(word__in=export.word_set).values("identifier")
    prefixed = shared.annotate(words=Count("id")).filter(words__gt=1).exists()
    with ExitStack() as files:
        tables = {
            (subtask, name): files.enter_context(
                TableWriter(export.folder / subtask / f"{name}.tsv", columns, quoted=True)
            )
            for subtask, (label, _measure) in SUBTASKS.items()
            for name, columns in (
                ("uses", USES),
                ("instances", PAIR),
                ("labels", [*PAIR, label, "judgments"]),
            )
        }
        for evidence, _gold in export.words():
            uses, pairs = _uses(export, evidence, prefixed=prefixed), list(_values(evidence))
            for subtask, (label, measure) in SUBTASKS.items():
                rows, used = [], set()
                for a, b, values in pairs:
                    if a in uses and b in uses and (gold := measure(values)) is not None:
                        used |= {a, b}
                        names = uses[a]["identifier"], uses[b]["identifier"], evidence.word.lemma
                        row = dict(zip(PAIR, names, strict=True))
                        rows.append(row | {label: gold, "judgments": values})
                tables[subtask, "uses"].write(use for pk, use in uses.items() if pk in used)
                tables[subtask, "instances"].write(rows)
                tables[subtask, "labels"].write(rows)


def _uses(export: Export, evidence: Evidence, *, prefixed: bool) -> dict[int, dict[str, Any]]:
    """The format has one span for each usage, and no usage without one."""
    lemma = evidence.word.lemma
    return {
        usage.id: {
            "identifier": f"{lemma}-{usage.identifier}" if prefixed else usage.identifier,
            "lemma": lemma,
            "context": usage.context,
            "indices_target_token": usage.target.partition(",")[0],
        }
        for usage in export.usages(evidence)
        if usage.target
    }


def _values(evidence: Evidence) -> Iterator[tuple[int, int, list[float]]]:
    """Each judged pair's usages, with one value for each annotator."""
    graph = evidence.graph
    entries = zip(graph.pair.tolist(), graph.value.tolist(), strict=True)
    for pair, given in groupby(entries, key=lambda entry: entry[0]):
        a, b = (evidence.usages[at].id for at in graph.pairs[pair])
        yield a, b, [int(value) if value.is_integer() else value for _pair, value in given]


FORMAT = Format(_("CoMeDi: each pair’s median and disagreement, for training models"), [], write)
