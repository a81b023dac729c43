"""The work of training, and of testing the result on the words that were held out."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.releases.queries import release_named, splits_of
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt
from lscd_site.modeling import library, source
from lscd_site.modeling.engine import gold
from lscd_site.modeling.engine.data import Word, word_key
from lscd_site.modeling.engine.networks import adaptation, tuning
from lscd_site.modeling.engine.recipes import Recipe, Training
from lscd_site.modeling.models import TrainedModel
from lscd_site.modeling.runs import actions, execution
from lscd_site.modeling.working import Reporter, vector_cache


@library.refusing()
def train(attempt: Attempt, pk: int) -> dict[str, Any]:
    if not (model := TrainedModel.objects.filter(pk=pk).first()):
        raise Refusal(_("The model was deleted."))
    if not model.finished:
        _fit(attempt, model)
    lines = [f"Trained {model.reference}."]
    if test := model.report["test"]:
        before = {"recipe": model.recipe, "name": f"Before {model.name}"}
        runs = []
        for values in (before, {"model": model.reference}):
            run = actions.create(model.project, None, values | test | {"task": "wic"})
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
    own, held, test = _divide(attempt, model, options)
    # The same word in another project would give a held-out one away.
    keys = {word_key(word.lemma) for word in held}
    words = own + [
        word
        for project in model.sources.exclude(pk=model.project_id).order_by("pk")
        for word in _words(attempt, project, source.Selection())
    ]
    words = [word for word in words if word_key(word.lemma) not in keys]
    attempt.progress(_("Getting the model"))
    model.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=model.folder.parent) as temporary:
        folder, progress = Path(temporary, "model"), Reporter(attempt)
        if options.method == "text":
            report = adaptation.adapt(words, recipe, options, folder, progress)
        else:
            judged = [word for word in words if word.graph]
            report = tuning.tune(judged, recipe, options, folder, vector_cache(), progress)
        model.report = report | {"test": test and test.model_dump(mode="json")}
        model.finished = timezone.now()
        with attempt.publishing():
            model.save(update_fields=["report", "finished"])
            shutil.rmtree(model.folder, ignore_errors=True)
            folder.rename(model.folder)


def _divide(
    attempt: Attempt, model: TrainedModel, options: Training
) -> tuple[list[Word], list[Word], source.Selection | None]:
    """The project's words to learn from, those held out, and the data to test on, if any."""
    project, whole = model.project, source.Selection(release=model.release)
    every = _words(attempt, project, whole)
    if model.release:
        own = _words(attempt, project, whole.but(split="train"))
        taught = {word.lemma for word in own}
        parts = [s for s in splits_of(release_named(project, model.release)) if s != "train"]
        test = whole.but(split=parts[0]) if parts else None
        return own, [word for word in every if word.lemma not in taught], test
    judged = [word for word in every if word.graph]
    if options.method == "text":
        return every, [], whole if judged else None
    order = np.random.default_rng(options.seed).permutation(len(judged))
    held = [judged[i] for i in sorted(order[: round(options.held_out * len(judged))])]
    return every, held, whole.but(words=[word.lemma for word in held]) if held else None


def _words(attempt: Attempt, project: Project, selection: source.Selection) -> list[Word]:
    return gold.completed(source.load(attempt, project, selection, "wic")).words
