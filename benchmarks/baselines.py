"""Every baseline's scores on imported projects, as Markdown tables.

LSCD_HOME=... python benchmarks/baselines.py SLUG... [--tuning]
With --tuning, word in context before and after tuning on two thirds of the words, three times.
"""
# ruff: noqa: E402

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "lscd_site.settings"
django.setup()

from lscd_site.datasets.access import project_named
from lscd_site.jobs.models import Job
from lscd_site.jobs.runner import claim
from lscd_site.modeling import source
from lscd_site.modeling.engine import prediction, relatedness, scoring
from lscd_site.modeling.engine.ceiling import ceiling
from lscd_site.modeling.engine.data import Dataset
from lscd_site.modeling.engine.measures import MEASURES
from lscd_site.modeling.engine.networks import tuning
from lscd_site.modeling.engine.presets import DEFAULT, PRESETS
from lscd_site.modeling.engine.recipes import Recipe, Training
from lscd_site.modeling.engine.tasks import SENSE_TASKS, TASKS
from lscd_site.modeling.working import vector_cache

ALL = ("graded", "compare", "binary", "wic", "wsi")
RANKED = ("graded", "compare")
ON_CLUSTERS = DEFAULT.but(measure="jsd", binary="clusters")
ROWS: list[tuple[str, Recipe, tuple[str, ...]]] = [
    ("`default`", DEFAULT, ALL),
    *((f"`{name}`", PRESETS[name].recipe, ALL[:4]) for name in ("standardised", "plain")),
    ("`kmeans`", PRESETS["kmeans"].recipe, ("graded", "binary", "wsi")),
    *((f"`{name}`", PRESETS[name].recipe, ALL[:3]) for name in ("frequency", "random")),
    ("APD, thresholds fitted", DEFAULT.but(thresholds="fit"), (*RANKED, "wic")),
    *(
        (measure.label, DEFAULT.but(measure=name), RANKED)
        for name, measure in MEASURES.items()
        if name != "apd" and measure.reads in ("vectors", "pairs")
    ),
    *(
        (f"Transport, λ = {value}", DEFAULT.but(measure="transport", regularisation=value), RANKED)
        for value in (0, 0.1, 0.3)
    ),
    ("Wasserstein, k-means", DEFAULT.but(measure="wasserstein", clustering="kmeans"), RANKED),
    *(
        (f"JSD, {name}", ON_CLUSTERS.but(clustering=name), ("graded", "wsi"))
        for name in ("correlation", "chinese-whispers", "spectral", "wsbm", "kmeans")
    ),
]


def quiet(stage: str, share: float) -> None:
    pass


def load(slug: str) -> Dataset:
    project = project_named(slug)
    job = Job.objects.create(kind="run", project_id=project.pk, foreground=True)
    try:
        return source.load(claim(job.pk), project, source.Selection(), "graded")
    finally:
        job.delete()


def scores(dataset: Dataset, recipe: Recipe, tasks: tuple[str, ...]) -> dict[str, dict[str, float]]:
    model = None
    if recipe.runs_network:
        model = relatedness.build(dataset, recipe, vector_cache(), quiet)
    tables = {task: prediction.table(task, dataset, recipe, model, quiet) for task in tasks}
    return {t: scoring.score(t, scoring.match(t, dataset, tables[t])).figures for t in tasks}


def row(*cells: object) -> None:
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|")


def compare(dataset: Dataset) -> None:
    if not any(word.graph for word in dataset.words):
        for name in ("ngrams", "majority"):
            print(name, scores(dataset, PRESETS[name].recipe, tuple(sorted(SENSE_TASKS))))
        return
    row("Model", *(TASKS[task].label for task in ALL))
    row(*["---"] * 6)
    for name, recipe, tasks in ROWS:
        found = scores(dataset, recipe, tasks)
        row(name, *(found[task][TASKS[task].metric] if task in found else "" for task in ALL))
    lemmas = {word.lemma for word in dataset.words}
    row("Human ceiling", *(ceiling(task, dataset, lemmas, quiet) for task in ALL))


def tune(dataset: Dataset) -> None:
    row("Third", "Before", "After", "CPU seconds")
    row(*["---"] * 4)
    for third in range(3):
        test = replace(dataset, words=dataset.words[third::3])
        rest = [word for number, word in enumerate(dataset.words) if number % 3 != third]
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            tuning.tune(rest, DEFAULT, Training(), Path(folder), vector_cache(), quiet)
            seconds = round(time.process_time() - start)
            both = (scores(test, r, ("wic",)) for r in (DEFAULT, DEFAULT.but(model=folder)))
            row(third + 1, *(found["wic"]["spearman"] for found in both), seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slugs", nargs="+")
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    for slug in arguments.slugs:
        print(f"\n{slug}\n")
        (tune if arguments.tuning else compare)(load(slug))
