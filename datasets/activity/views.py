from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from lscd_site.datasets.access import project_view
from lscd_site.datasets.activity import queries
from lscd_site.datasets.models import Project, Role
from lscd_site.jobs import actions
from lscd_site.jobs.registry import kinds
from lscd_site.pages import paginate


@project_view(Role.RESEARCHER)
def jobs(request: HttpRequest, project: Project) -> HttpResponse:
    page = paginate(request, queries.jobs_of(project).select_related("user"), 50)
    rows = [(job, kinds()[job.kind].title) for job in page]
    return render(request, "activity/list.html", {"project": project, "page": page, "rows": rows})


@project_view(Role.RESEARCHER)
def job(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    job = queries.job_of(project, pk)
    kind = kinds()[job.kind]
    link = kind.link(job, project.slug) if kind.link else None
    context = {"project": project, "job": job, "title": kind.title, "link": link}
    return render(request, "activity/job.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def cancel(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    actions.cancel(queries.job_of(project, pk))
    return redirect("job", project.slug, pk)


@project_view(Role.RESEARCHER)
def file(request: HttpRequest, project: Project, pk: int) -> HttpResponseBase:
    return queries.download(queries.job_of(project, pk))
