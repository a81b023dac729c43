from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lscd_site.accounts.current import user_of
from lscd_site.annotation.exchange import actions, queries
from lscd_site.annotation.exchange.catalogue.datasets import DATASETS
from lscd_site.annotation.exchange.forms import ColumnsForm, ExportForm, ImportForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, refusals


@project_view(Role.RESEARCHER)
def import_files(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ImportForm, request)
    if form.is_valid():
        with refusals(form):
            files = form.cleaned_data["uploads"]
            job = actions.start_import(project, user_of(request), files, preview=True)
            return redirect("import-preview", project.slug, job.pk)
    return render(request, "exchange/import.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def preview(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    job = queries.preview_of(project, pk)
    form = bind(ColumnsForm, request, job=job)
    if form.is_valid():
        with refusals(form):
            again = "import" not in request.POST
            job = actions.follow_preview(job, user_of(request), columns=form.mapping, preview=again)
            return redirect("import-preview" if again else "job", project.slug, job.pk)
    return render(request, "exchange/preview.html", {"project": project, "job": job, "form": form})


@project_view(Role.RESEARCHER)
def catalogue(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        with refusals(request):
            job = actions.start_fetch(project, user_of(request), request.POST.get("dataset", ""))
            return redirect("job", project.slug, job.pk)
    return render(request, "exchange/catalogue.html", {"project": project, "datasets": DATASETS})


@project_view(Role.RESEARCHER)
def export(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ExportForm, request)
    if form.is_valid():
        job = actions.start_export(project, user_of(request), **form.cleaned_data)
        return redirect("job", project.slug, job.pk)
    return render(request, "exchange/export.html", {"project": project, "form": form})
