from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.releases import actions
from lscd_site.annotation.releases.options import Options
from lscd_site.datasets.models import Project
from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt


def _page(job: Job, slug: str) -> str:
    made = job.result.get("release")
    return reverse("release", args=[slug, made]) if made else reverse("releases", args=[slug])


@job("release", _("Release"), link=_page)
def make_release(attempt: Attempt, **options: Any) -> dict[str, Any]:
    project = Project.objects.get(pk=attempt.job.project_id)
    release = actions.freeze(attempt, project, Options(**options))
    kept, left_out = sum(release.manifest["rows"]["words"].values()), release.manifest["left_out"]
    summary = f"Version {release} is frozen. Words: {kept:,}. Left out: {len(left_out):,}."
    return {"release": release.pk, "summary": [summary, f"SHA-256: {release.sha256}"]}
