from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.modeling.engine.recipes import Training
from lscd_site.modeling.runs.actions import delete as delete_work
from lscd_site.modeling.runs.queries import runs_of
from lscd_site.modeling.training import actions
from lscd_site.modeling.training.forms import TrainingForm
from lscd_site.pages import bind, refusals


@project_view(Role.RESEARCHER)
def train(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(TrainingForm, request, project=project, user=user_of(request))
    if form.is_valid():
        with refusals(form):
            return redirect(actions.start(project, user_of(request), form.values()))
    return render(request, "modeling/train.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def model(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    model = get_object_or_404(project.trained_models, pk=pk)
    tests = runs_of(project).filter(pk__in=model.report.get("runs", [])).order_by("pk")
    options = [(Training.model_fields[n].title, v) for n, v in model.options.items()]
    context = {"project": project, "model": model, "job": model.job}
    return render(request, "modeling/trained.html", context | {"tests": tests, "options": options})


@require_POST
@project_view(Role.RESEARCHER)
def delete(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    delete_work(get_object_or_404(project.trained_models, pk=pk))
    return redirect("models", project.slug)
