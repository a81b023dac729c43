from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.studies import actions, queries
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.annotation.studies.forms import EnrolForm, StudyForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, refusals


@project_view(Role.RESEARCHER)
def studies(request: HttpRequest, project: Project) -> HttpResponse:
    context = {"project": project, "studies": project.studies.all()}
    return render(request, "studies/list.html", context)


@project_view(Role.RESEARCHER)
def create(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(StudyForm, request, project=project)
    if form.is_valid():
        with refusals(form):
            return redirect(actions.create_study(project, user_of(request), **form.cleaned_data))
    return render(request, "studies/create.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def study(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    form = bind(EnrolForm, request, study=study)
    if form.is_valid():
        actions.enrol(study, form.cleaned_data["annotators"])
        return redirect(study)
    context = {
        "project": project,
        "study": study,
        "design": DESIGNS[study.design],
        "enrolments": queries.enrolments(study),
        "form": form,
    }
    return render(request, "studies/study.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def set_state(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    with refusals(request):
        actions.set_open(study, "open" in request.POST)
    return redirect(study)
