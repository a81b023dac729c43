from django.shortcuts import get_object_or_404

from lscd_site.datasets.models import Project
from lscd_site.jobs.models import Job


def preview_of(project: Project, pk: int) -> Job:
    """Not one from the command line, whose path may be anywhere on the server."""
    mine = Job.objects.filter(project_id=project.pk, foreground=False)
    return get_object_or_404(mine, pk=pk, kind="import-preview")
