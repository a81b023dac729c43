"""Scoring predictions that were made elsewhere."""

import math
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.exchange.opening import tables_in
from lscd_site.annotation.exchange.problems import Problem, Problems, Where
from lscd_site.annotation.exchange.sources import Source
from lscd_site.annotation.exchange.tables import column_key
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt
from lscd_site.jobs.uploads import consuming
from lscd_site.modeling import library, source
from lscd_site.modeling.engine.data import Dataset
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.models import Run
from lscd_site.modeling.runs import execution, queries
from lscd_site.modeling.working import Reporter

CHANGES = ("NC", "SA", "SR", "SA,SR")


@library.refusing()
def score(
    attempt: Attempt, path: str, task: str, name: str, selection: dict[str, Any], upload: str = ""
) -> dict[str, Any]:
    """`path` is absolute, or lies in the stored folder `upload`, which is removed afterwards."""
    job, file = attempt.job, Path(settings.MEDIA_ROOT, path)
    run = Run(project_id=job.project_id, user=job.user, job=job, task=task, selection=selection)
    run.name, run.report = (name or file.name)[:200], {"provenance": {}}
    with consuming(upload):
        source.Selection.of(selection).check(run.project, task)
        dataset = execution.load(attempt, run)
        run.predictions = execution.packed(read(file, task, dataset))
        execution.score(run, dataset, Reporter(attempt))
        run.finished = timezone.now()
        with attempt.publishing():
            run.save()
    return {"run": run.pk, "summary": queries.summary(run)}


def read(path: Path, task: str, dataset: Dataset) -> pd.DataFrame:
    """Rows about other words than the dataset's are skipped. Any other stray row is refused."""
    checker, problems = _Checker(task, dataset), Problems()
    found: dict[tuple[str, ...], Any] = {}
    try:
        for where, row in _rows(path, checker):
            try:
                if row["lemma"] in checker.usages:
                    key, value = checker.key(row), checker.value(row["prediction"])
                    if found.setdefault(key, value) != value:
                        raise Problem("an earlier row has another prediction for the same item")
            except Problem as problem:
                problems.add(where, problem)
    except Problem as problem:
        problems.add(Where(path.name), problem)
    problems.refuse_if_any()
    if not found:
        raise Refusal(_("%s has no prediction for any of the chosen words.") % (path.name))
    rows = [(*key, value) for key, value in found.items()]
    return pd.DataFrame(rows, columns=[*TASKS[task].keys, "prediction"])


class _Checker:
    def __init__(self, task: str, dataset: Dataset) -> None:
        self.task, self.periods = task, dataset.periods
        self.usages = {
            word.lemma: {usage.identifier: dataset.period_of(usage) for usage in word.usages}
            for word in dataset.words
        }
        every = range(len(self.periods))
        self.groupings = [dataset.grouping(a, b) for a in every for b in every if a < b]
        implied = task == "wsd" or len(self.groupings) == 1
        self.columns = [*TASKS[task].keys, "prediction"]
        self.required = [name for name in self.columns if not (implied and name == "grouping")]

    def key(self, row: dict[str, str]) -> tuple[str, ...]:
        lemma, usages = row["lemma"], self.usages[row["lemma"]]
        named = sorted(row[name] for name in self.columns if name.startswith("identifier"))
        if unknown := [name for name in named if name not in usages]:
            raise Problem(f"“{lemma}” has no usage “{unknown[0]}”")
        if named:
            return lemma, *named, *[usages[named[0]]] * (self.task == "wsd")
        if self.task == "change":
            given = [row["grouping1"], row["grouping2"]]
        else:
            given = [row.get("grouping") or "".join(self.groupings[:1] * (len(self.periods) == 2))]
        if "_".join(given) not in self.groupings:
            raise Problem(f"“{'_'.join(given)}” is not one of {', '.join(self.groupings)}")
        return lemma, *given

    def value(self, text: str) -> Any:
        if not text:
            raise Problem("the prediction is empty")
        if self.task in ("wsi", "wsd"):
            return text
        if self.task == "change":
            if (labels := ",".join(sorted(text.upper().replace(",", " ").split()))) not in CHANGES:
                raise Problem(f"“{text}” is not one of {'; '.join(CHANGES)}")
            return labels
        try:
            number = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number) or (self.task == "binary" and number not in (0, 1)):
            raise Problem(f"“{text}” is not {'0 or 1' if self.task == 'binary' else 'a number'}")
        return int(number) if self.task == "binary" else number


def _rows(path: Path, checker: _Checker) -> Iterator[tuple[Where, dict[str, str]]]:
    def likeness(header: list[str]) -> int:
        return len(set(checker.columns).intersection(map(column_key, header)))

    found = tables_in(Source(PurePosixPath(path.name), lambda: path.open("rb")), likeness)
    table = max(found, key=lambda table: likeness(table.header), default=None)
    header = [*map(column_key, table.header)] if table else []
    if not table or not set(checker.required) <= set(header):
        raise Problem(f"it needs a header with the columns {', '.join(checker.required)}")
    for number, cells in table.rows():
        if any(map(str.strip, cells[len(header) :])):
            raise Problem(f"row {number} has more cells than the header")
        row = dict.fromkeys(checker.required, "")
        row |= zip(header, map(str.strip, cells), strict=False)
        row["lemma"] = unicodedata.normalize("NFC", row["lemma"])
        yield Where(table.name, number), row
