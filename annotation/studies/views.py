from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.crowd.actions import study_path
from lscd_site.annotation.models import Study
from lscd_site.annotation.studies import actions, plans, queries
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.annotation.studies.forms import EnrolForm, SettingsForm, StudyForm
from lscd_site.annotation.training import guidelines
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal
from lscd_site.pages import absolute, bind, paginate, refusals


@project_view(Role.RESEARCHER)
def studies(request: HttpRequest, project: Project) -> HttpResponse:
    context = {"project": project, "studies": project.studies.all()}
    return render(request, "studies/list.html", context)


@project_view(Role.RESEARCHER)
def create(request: HttpRequest, project: Project) -> HttpResponse:
    previous = _previous(request, project)
    initial = actions.inherited(previous) if previous else {}
    form = bind(StudyForm, request, project=project, initial=initial)
    if form.is_valid():
        with refusals(form):
            fields = form.study_fields() | {"start": not form.cleaned_data["later"]}
            study = actions.create_study(project, user_of(request), previous=previous, **fields)
            return redirect(study)
    context = {"project": project, "form": form, "previous": previous}
    return render(request, "studies/create.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def estimate(request: HttpRequest, project: Project) -> HttpResponse:
    """What the form would create, as a part of its page."""
    form, previous = (
        bind(StudyForm, request, project=project, initial={}),
        _previous(request, project),
    )
    del form.fields["name"]
    try:
        if not form.is_valid():
            raise Refusal(" ".join(f"{f.label}: {f.errors[0]}" for f in form if f.errors))
        effort = plans.plan(project, previous=previous, **form.study_fields()).effort
    except Refusal as refusal:
        return render(request, "studies/effort.html", {"refusal": refusal})
    return render(request, "studies/effort.html", {"effort": effort, "previous": previous})


@project_view(Role.RESEARCHER)
def study(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    form = bind(EnrolForm, request, study=study)
    if form.is_valid():
        with refusals(form):
            actions.enrol(study, form.cleaned_data["annotators"])
            return redirect(study)
    context = {
        "project": project,
        "study": study,
        "design": DESIGNS[study.design],
        "left": plans.effort_left(study),
        "page": paginate(request, queries.enrolments(study)),
        "crowd_link": study.completion_code and absolute(request, "/")[:-1] + study_path(study),
        "form": form,
    }
    return render(request, "studies/study.html", context)


@project_view(Role.RESEARCHER)
def settings(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    initial = {"guidelines": guidelines.of(study)}
    form = bind(SettingsForm, request, instance=Study.objects.get(pk=pk), initial=initial)
    if form.is_valid():
        with refusals(form):
            actions.change(study, **form.cleaned_data)
            return redirect(study)
    context = {"project": project, "study": study, "form": form}
    return render(request, "studies/settings.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def set_state(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    study = get_object_or_404(project.studies, pk=pk)
    with refusals(request):
        if "main" in request.POST:
            actions.open_main_round(study, keep_pilot=request.POST["main"] == "keep")
        elif "unfix" in request.POST:
            actions.end_fixed_shares(study)
        else:
            actions.set_open(study, "open" in request.POST)
    return redirect(study)


def _previous(request: HttpRequest, project: Project) -> Study | None:
    after = request.GET.get("after", "")
    return get_object_or_404(project.studies, pk=after) if after.isdecimal() else None
