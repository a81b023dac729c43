"""The work of a run: load, predict, score and store."""

import csv
import gzip
import io
import platform
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_core import metrics
from lscd_site.annotation.exchange.writing import TableWriter
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt
from lscd_site.modeling import library, source
from lscd_site.modeling.engine import gold, prediction, scoring
from lscd_site.modeling.engine.ceiling import ceiling
from lscd_site.modeling.engine.data import Dataset, Progress
from lscd_site.modeling.engine.recipes import Grid, Recipe
from lscd_site.modeling.engine.tasks import SENSE_TASKS, WORD_TASKS
from lscd_site.modeling.models import Run, TransportPlan
from lscd_site.modeling.runs import queries
from lscd_site.modeling.working import Reporter, storable, vector_cache

PACKAGES = ("lscd-workbench", "numpy", "scipy", "scikit-learn", "pot", "krippendorff")
NETWORK_PACKAGES = ("torch", "transformers", "tokenizers")
SCORE_FIELDS = ("score", "scored", "gold_key", "gold_revision", "report", "resamples", "by_word")


@library.refusing()
def execute(attempt: Attempt, pk: int) -> dict[str, Any]:
    if not (run := Run.objects.filter(pk=pk).first()):
        raise Refusal(_("The run was deleted."))
    with attempt.publishing():
        Run.objects.filter(pk=pk).update(job=attempt.job)
    recipe, progress = library.located(Recipe.of(run.recipe)), Reporter(attempt)
    clock = [time.perf_counter()]
    dataset = load(attempt, run)
    clock.append(time.perf_counter())
    plans: list[TransportPlan] = []
    attempt.progress(_("Getting the model"))
    if run.sweep:
        from lscd_site.modeling.engine.sweeps import sweep

        grid = Grid.of(run.sweep)
        run.report = storable(sweep(run.task, dataset, recipe, grid, vector_cache(), progress))
        clock.append(time.perf_counter())
    else:
        outcome = prediction.predict(run.task, dataset, recipe, vector_cache(), progress)
        clock.append(time.perf_counter())
        run.report = {"provenance": outcome.provenance}
        run.predictions = packed(outcome.predictions)
        plans = _plans(run, outcome.plans)
        score(run, dataset, progress)
    packages = PACKAGES + NETWORK_PACKAGES * recipe.runs_network
    run.report["versions"] = {"python": platform.python_version()} | {
        name: version(name) for name in packages
    }
    run.report["timings"] = {
        "loading": round(clock[1] - clock[0], 3),
        "predicting": round(clock[2] - clock[1], 3),
        "total": round(time.perf_counter() - clock[0], 3),
    }
    run.finished = timezone.now()
    with attempt.publishing():
        run.save(update_fields=[*SCORE_FIELDS, "predictions", "finished"])
        run.plans.all().delete()
        TransportPlan.objects.bulk_create(plans)
    return {"summary": queries.summary(run)}


def rescore(attempt: Attempt) -> dict[str, Any]:
    """Score stored predictions against the present gold."""
    project = Project.objects.get(pk=attempt.job.project_id)
    stale = list(queries.stale_runs(project).values_list("pk", flat=True))
    last: tuple[Run, Dataset] | None = None
    for run in Run.objects.filter(pk__in=stale).iterator(1):
        if last and last[0].selection == run.selection:
            run.gold_revision, dataset = last[0].gold_revision, last[1]
        else:
            dataset = load(attempt, run)
        last = run, dataset
        score(run, dataset, Reporter(attempt))
        with attempt.publishing():
            fields = {name: getattr(run, name) for name in SCORE_FIELDS}
            Run.objects.filter(pk=run.pk).update(**fields)
    return {"summary": [f"Runs scored again: {len(stale)}."]}


def load(attempt: Attempt, run: Run) -> Dataset:
    selection = source.Selection.of(run.selection)
    run.gold_revision = None if selection.release else source.revision(run.project)
    return gold.completed(source.load(attempt, run.project, selection, run.task))


def score(run: Run, dataset: Dataset, progress: Progress) -> None:
    """Fill in the run's scores from its predictions."""
    progress(_("Scoring"), 0)
    tuned_on = run.report["provenance"].get("tuned_on", ())
    predictions = _unpacked(run)
    scored = scoring.match(run.task, dataset, predictions, tuned_on)
    lemmas = set(scored.rows["lemma"])
    found: dict[str, Any] = {"scores": {}, "interval": None, "ceiling": None, "thresholds": None}
    run.gold_key, run.resamples, run.by_word = "", [], []
    if lemmas:
        scores = scoring.score(run.task, scored)
        resamples = metrics.bootstrap(scores.main, len(lemmas))
        run.gold_key = scored.fingerprint(run.task)
        run.resamples, run.by_word = storable(resamples.tolist()), storable(scores.by_word)
        alike = run.project.runs.filter(
            task=run.task, gold_key=run.gold_key, gold_revision=run.gold_revision
        )
        known = alike.values_list("report", flat=True).first()
        found = {
            "scores": scores.figures,
            "interval": metrics.interval(resamples),
            "ceiling": known["ceiling"] if known else ceiling(run.task, dataset, lemmas, progress),
            "thresholds": scores.cuts,
        }
    elif run.task in WORD_TASKS:
        run.by_word = predictions.to_dict("records")
    found["coverage"] = {
        "words": len(lemmas),
        "items": len(scored.rows),
        "gold_items": scored.gold_items,
        "left_out": scored.left_out,
        "from_senses": dataset.from_senses and run.task in ("graded", "binary", "wic"),
        "incomplete": [
            word.lemma
            for word in dataset.words
            if run.task in ("graded", "binary") and word.lemma in lemmas
            if any(change.incomplete for change in word.changes.values())
        ],
        "trained_on_split": any(word.training is not None for word in dataset.words),
    }
    run.report |= storable(found)
    run.scored = timezone.now()
    run.score = run.report["scores"].get(run.about_task.metric)


def packed(predictions: pd.DataFrame) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        with TableWriter(path := Path(folder, "table"), list(predictions.columns)) as table:
            table.write(predictions.to_dict("records"))  # type: ignore[arg-type]
        return gzip.compress(path.read_bytes(), compresslevel=3)


def _unpacked(run: Run) -> pd.DataFrame:
    text = io.BytesIO(gzip.decompress(run.predictions or b""))
    table = pd.read_csv(text, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)
    if run.task in {*SENSE_TASKS, "wsi"}:
        return table
    return table.astype({"prediction": int if run.task == "binary" else float})


def _plans(run: Run, table: pd.DataFrame | None) -> list[TransportPlan]:
    words = dict(run.project.words.values_list("lemma", "pk"))
    return [
        TransportPlan(run=run, word_id=words[str(lemma)], rows=rows.round(4).to_dict("records"))
        for lemma, rows in (() if table is None else table.groupby("lemma"))
        if lemma in words
    ]
