"""Runs are only ever ranked against runs that were scored on the very same gold."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from lscd_core import metrics
from lscd_site.datasets.models import Project
from lscd_site.modeling.models import Run

MAX_RUNS = 300
"""The latest of a task that are ranked."""


@dataclass(frozen=True)
class Entry:
    run: Run
    difference: float | None
    """From the board's reference run; None for that run itself."""
    p: float | None


@dataclass(frozen=True)
class Board:
    entries: list[Entry]
    """The best first."""
    reference: Run

    @property
    def ceiling(self) -> float | None:
        return self.reference.report["ceiling"]


def boards(project: Project, task: str, against: int | None = None) -> list[Board]:
    """One for each gold, the latest first. Runs are tested against the best, or a chosen one."""
    scored = project.runs.filter(task=task, score__isnull=False).defer("predictions", "by_word")
    by_gold = defaultdict(list)
    for run in scored[:MAX_RUNS]:
        by_gold[run.gold_key].append(run)
    return [_board(runs, against) for runs in by_gold.values()]


def _board(runs: list[Run], against: int | None) -> Board:
    runs.sort(key=lambda run: (-(run.score or 0), run.pk))
    reference = next((run for run in runs if run.pk == against), runs[0])

    def entry(run: Run) -> Entry:
        if run is reference:
            return Entry(run, None, None)
        p = metrics.paired_p(*(np.array(each.resamples, dtype=float) for each in (run, reference)))
        return Entry(run, (run.score or 0) - (reference.score or 0), None if np.isnan(p) else p)

    return Board([entry(run) for run in runs], reference)
