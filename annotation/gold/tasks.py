from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.gold.refresh import refresh, stale
from lscd_site.datasets.activity.links import page_of_project
from lscd_site.datasets.models import Project, Word
from lscd_site.jobs.actions import enqueue_once
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt
from lscd_site.jobs.sweeper import tick


@job("gold", _("Gold and agreement"), link=page_of_project("project"))
def compute_gold(attempt: Attempt) -> dict[str, Any]:
    count = refresh(attempt, Project.objects.get(pk=attempt.job.project_id))
    return {"summary": [f"Gold is up to date. Words recomputed: {count:,}."]}


@receiver(tick)
def refresh_stale_projects(**_: Any) -> None:
    """After a failure a project rests until the sweeper has removed the failed job."""
    failed = Job.objects.filter(kind="gold", automatic=True, state=State.FAILED)
    running = Job.objects.filter(kind="gold", state=State.RUNNING)
    words = stale(Word.objects.exclude(project__in=(failed | running).values("project_id")))
    for project_id in words.order_by().values_list("project_id", flat=True).distinct():
        enqueue_once("gold", project_id)
