from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from lscd_site.accounts.current import user_of
from lscd_site.annotation.exchange import actions
from lscd_site.annotation.exchange.forms import ExportForm, ImportForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind


@project_view(Role.RESEARCHER)
def import_files(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ImportForm, request)
    if form.is_valid():
        job = actions.start_import(project, user_of(request), form.cleaned_data["uploads"], "")
        return redirect("job", project.slug, job.pk)
    return render(request, "exchange/import.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def export(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ExportForm, request)
    if form.is_valid():
        job = actions.start_export(project, user_of(request), **form.cleaned_data)
        return redirect("job", project.slug, job.pk)
    return render(request, "exchange/export.html", {"project": project, "form": form})
