from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.gold import findings
from lscd_site.annotation.gold.refresh import refresh, stale, stale_totals
from lscd_site.annotation.models import Depth
from lscd_site.datasets.activity.links import page_of_project
from lscd_site.datasets.models import Project, Word
from lscd_site.jobs.actions import enqueue_once
from lscd_site.jobs.models import ACTIVE, Job, State
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt
from lscd_site.jobs.sweeper import tick

QUIET = timedelta(seconds=30)
"""How long a project's gold must have stood still before it is checked unasked."""


@job("gold", _("Gold and agreement"), link=page_of_project("project"))
def compute_gold(attempt: Attempt) -> dict[str, Any]:
    project = Project.objects.get(pk=attempt.job.project_id)
    if attempt.job.automatic:
        refresh(attempt, project, Depth.DRAFT)
        return {}
    done = f"Gold is up to date. Words recomputed: {refresh(attempt, project):,}."
    return {"summary": [done, *findings.of_project(project)]}


@job("check", _("Check of the clusters"), link=page_of_project("project"))
def check_gold(attempt: Attempt) -> dict[str, Any]:
    project = Project.objects.get(pk=attempt.job.project_id)
    refresh(attempt, project, Depth.DRAFT)
    done = f"Words checked: {refresh(attempt, project, Depth.CHECKED):,}."
    return {"summary": [done, *findings.of_project(project)]}


@receiver(tick)
def refresh_stale_projects(**_: Any) -> None:
    behind = _waiting("gold", stale(Word.objects.all()))
    # A running job stores the totals itself, after its last word.
    busy = Job.objects.filter(state=State.RUNNING).values("project_id")
    behind |= _waiting("gold", Word.objects.filter(project__in=stale_totals().exclude(pk__in=busy)))
    for project_id in behind:
        enqueue_once("gold", project_id)
    # One check at a time, so that they never fill the queue that gold and imports need.
    if Job.objects.filter(kind="check", state__in=ACTIVE).exists():
        return
    quiet = Word.objects.filter(project__gold__computed__lt=timezone.now() - QUIET)
    if unchecked := _waiting("check", stale(quiet, Depth.CHECKED)) - behind:
        enqueue_once("check", min(unchecked))


def _waiting(kind: str, words: QuerySet[Word]) -> set[int]:
    """After a failure a project rests until the sweeper has removed the failed job."""
    failed = Job.objects.filter(kind=kind, automatic=True, state=State.FAILED)
    running = Job.objects.filter(kind="gold", state=State.RUNNING)
    words = words.exclude(project__in=(failed | running).values("project_id"))
    return set(words.order_by().values_list("project_id", flat=True).distinct())
