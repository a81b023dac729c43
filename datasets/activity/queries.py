from django.db.models import QuerySet
from django.http import FileResponse, Http404

from lscd_site.datasets.models import Project
from lscd_site.jobs.models import Job, State


def jobs_of(project: Project) -> QuerySet[Job]:
    """Without automatic upkeep that went well."""
    return Job.objects.filter(project_id=project.pk).exclude(automatic=True, state=State.DONE)


def job_of(project: Project, pk: int) -> Job:
    if job := Job.objects.filter(project_id=project.pk, pk=pk).first():
        return job
    raise Http404


def download(job: Job) -> FileResponse:
    if "file" not in job.result:
        raise Http404
    return FileResponse((job.folder / job.result["file"]).open("rb"), as_attachment=True)
