"""The app's jobs. Their work is imported when they start, to keep the web process light."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt


def _page(job: Job, slug: str) -> str:
    for name, key in (("run", "run"), ("trained-model", "model")):
        if pk := (job.payload | job.result).get(key):
            return reverse(name, args=[slug, pk])
    return reverse("models", args=[slug])


@job("run", _("Model run"), queue="models", link=_page)
def run_model(attempt: Attempt, run: int) -> dict[str, Any]:
    from lscd_site.modeling.runs import execution

    return execution.execute(attempt, run)


@job("rescore", _("Scoring runs again"), link=_page)
def rescore(attempt: Attempt) -> dict[str, Any]:
    from lscd_site.modeling.runs import execution

    return execution.rescore(attempt)


@job("predictions", _("Scoring uploaded predictions"), link=_page)
def score_predictions(attempt: Attempt, **upload: Any) -> dict[str, Any]:
    from lscd_site.modeling.runs import uploads

    return uploads.score(attempt, **upload)


@job("train", _("Training a model"), queue="models", link=_page)
def train(attempt: Attempt, model: int) -> dict[str, Any]:
    from lscd_site.modeling.training import execution

    return execution.train(attempt, model)
