"""The work of training, and of testing the result on the words that were held out."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from django.utils import timezone

from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt
from lscd_site.modeling import library, source
from lscd_site.modeling.engine.data import Word, word_key
from lscd_site.modeling.engine.networks import adaptation, tuning
from lscd_site.modeling.engine.recipes import Recipe, Training
from lscd_site.modeling.models import TrainedModel
from lscd_site.modeling.runs import actions, execution
from lscd_site.modeling.working import Reporter, vector_cache


def train(attempt: Attempt, pk: int) -> dict[str, Any]:
    if not (model := TrainedModel.objects.filter(pk=pk).first()):
        raise Refusal("The model was deleted.")
    if not model.finished:
        _fit(attempt, model)
    lines = [f"Trained {model.reference}."]
    if judged := model.report["test_words"]:
        before = {"recipe": model.recipe, "name": f"Before {model.name}"}
        runs = []
        for values in (before, {"model": model.reference}):
            run = actions.create(model.project, None, values | {"task": "wic", "words": judged})
            summary = execution.execute(attempt, run.pk)["summary"]
            lines.append(f"{run.name}, word in context: {' '.join(summary)}")
            runs.append(run.pk)
        with attempt.publishing():
            TrainedModel.objects.filter(pk=pk).update(report=model.report | {"runs": runs})
    return {"summary": lines}


def _fit(attempt: Attempt, model: TrainedModel) -> None:
    with attempt.publishing():
        TrainedModel.objects.filter(pk=model.pk).update(job=attempt.job)
    options, recipe = Training.of(model.options), library.located(Recipe.of(model.recipe))
    words = {
        project.pk: source.load(attempt, project, source.Selection()).words
        for project in model.sources.order_by("pk")
    }
    every = [word for own in words.values() for word in own]
    test_words = [word for word in words[model.project_id] if word.graph]
    attempt.progress("Getting the model")
    model.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=model.folder.parent) as temporary:
        folder, progress = Path(temporary, "model"), Reporter(attempt)
        if options.method == "text":
            report = adaptation.adapt(every, recipe, options, folder, progress)
        else:
            test_words = _held_out(test_words, options)
            # The same word in another project would give the held-out one away.
            held = {word_key(word.lemma) for word in test_words}
            taught = [word for word in every if word.graph and word_key(word.lemma) not in held]
            report = tuning.tune(taught, recipe, options, folder, vector_cache(), progress)
        model.report = report | {"test_words": [word.lemma for word in test_words]}
        model.finished = timezone.now()
        with attempt.publishing():
            model.save(update_fields=["report", "finished"])
            shutil.rmtree(model.folder, ignore_errors=True)
            folder.rename(model.folder)


def _held_out(words: list[Word], options: Training) -> list[Word]:
    order = np.random.default_rng(options.seed).permutation(len(words))
    return [words[i] for i in sorted(order[: round(options.held_out * len(words))])]
