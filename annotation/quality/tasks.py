from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Study
from lscd_site.annotation.quality import queries, report
from lscd_site.annotation.quality.models import Review
from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt


def _link(job: Job, slug: str) -> str:
    return reverse("quality", args=[slug, job.payload["study"]])


@job("quality", _("Reviewing a study’s answers"), link=_link)
def review(attempt: Attempt, study: int) -> dict[str, Any]:
    target = Study.objects.get(pk=study)
    before = {"stamp": queries.stamp(target), "computed": timezone.now()}
    found = report.compute(target, lambda n: attempt.progress("Comparing", n, target.answered))
    with attempt.publishing():
        Review.objects.update_or_create(study=target, defaults={"report": found, **before})
    return {}
