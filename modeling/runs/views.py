from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.datasets.access import project_for, project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.filters import figure
from lscd_site.modeling import source
from lscd_site.modeling.engine.presets import DEFAULT
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.engine.tasks import METRICS, TASKS
from lscd_site.modeling.leaderboard import tables
from lscd_site.modeling.models import Run
from lscd_site.modeling.runs import actions, charts, files, queries
from lscd_site.modeling.runs.forms import ComposeForm, DataForm, LaunchForm, SweepForm, UploadForm
from lscd_site.pages import bind, paginate, refusals

COLUMNS = {
    "grouping": _("Periods"),
    "grouping1": _("From"),
    "grouping2": _("To"),
    "gold": _("Gold"),
    "prediction": _("Prediction"),
    "gold_rank": _("Gold rank"),
    "prediction_rank": _("Predicted rank"),
    "items": _("Items"),
    **METRICS,
}


def number_in(request: HttpRequest, name: str) -> int | None:
    """An id in the query string."""
    try:
        return forms.IntegerField(required=False, min_value=1).clean(request.GET.get(name))
    except forms.ValidationError:
        raise Http404 from None


def _start(
    request: HttpRequest, project: Project, kind: type[DataForm], page: str, initial: dict[str, Any]
) -> HttpResponse:
    user = user_of(request)
    form = bind(kind, request, project=project, user=user, initial=initial)
    if form.is_valid():
        with refusals(form):
            return redirect(actions.start(project, user, form.values()))
    return render(request, f"modeling/{page}.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def launch(request: HttpRequest, project: Project) -> HttpResponse:
    return _start(request, project, LaunchForm, "launch", request.GET.dict())


@project_view(Role.RESEARCHER)
def sweep(request: HttpRequest, project: Project) -> HttpResponse:
    return _start(request, project, SweepForm, "sweep", {})


@project_view(Role.RESEARCHER)
def compose(request: HttpRequest, project: Project) -> HttpResponse:
    initial = DEFAULT.model_dump(mode="json")
    if (pk := number_in(request, "from")) and (run := queries.run_of(project, pk)).recipe:
        initial = run.recipe | run.selection | {"task": run.task}
    return _start(request, project, ComposeForm, "compose", initial)


@project_view(Role.RESEARCHER)
def upload(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(UploadForm, request, project=project, user=user_of(request))
    if form.is_valid():
        with refusals(form):
            job = actions.start_upload(project, user_of(request), **form.values())
            return redirect("job", project.slug, job.pk)
    context = {"project": project, "form": form, "tasks": TASKS.values()}
    return render(request, "modeling/upload.html", context)


@project_view(Role.RESEARCHER)
def run(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    run = queries.run_of(project, pk)
    context: dict[str, Any] = {"project": project, "run": run, "job": run.job}
    context["files"] = files.names(run)
    if run.recipe:
        changed = Recipe.of(run.recipe).differences(Recipe())
        context["options"] = [(Recipe.model_fields[name].title, value) for name, value in changed]
    if run.finished and run.sweep:
        context |= {"charts": charts.of_sweep(run), "table": tables.of_sweep(run)}
        context["best"] = max(cell["score"] or 0 for cell in run.report["cells"])
    elif run.finished:
        context |= _results(request, project, run)
    return render(request, "modeling/run.html", context)


def _results(request: HttpRequest, project: Project, run: Run) -> dict[str, Any]:
    user, words = user_of(request), dict(project.words.values_list("lemma", "pk"))
    traced = run.plans.exists()

    def link(lemma: str) -> str:
        if lemma not in words:
            return ""
        page = reverse("transport" if traced else "word", args=[project.slug, words[lemma]])
        return f"{page}?run={run.pk}" if traced else page

    rows = [row | {"link": link(row["lemma"])} for row in queries.mistakes(run)]
    columns = {name: label for name, label in COLUMNS.items() if rows and name in rows[0]}
    if len({row.get("grouping") for row in rows}) == 1:
        columns.pop("grouping", None)
    for row in rows:
        row["cells"] = [
            v if isinstance(v, int | str) else figure(v, 3) for v in map(row.get, columns)
        ]
    scores = run.report["scores"]
    return {
        "metric": METRICS[run.about_task.metric],
        "scores": [
            (label, scores[name])
            for name, label in METRICS.items()
            if name in scores and name != run.about_task.metric
        ],
        "caveats": queries.caveats(run),
        "stale": run.gold_revision not in (None, source.revision(project)),
        "chart": charts.scatter(run, rows),
        "page": paginate(request, rows),
        "columns": columns,
        "versions": queries.same_model(user, run),
        "others": queries.other_data(user, run),
    }


@project_view(Role.RESEARCHER)
def file(request: HttpRequest, project: Project, pk: int, name: str) -> HttpResponse:
    return tables.attachment(files.content(queries.run_of(project, pk), name), name)


@require_POST
@project_view(Role.RESEARCHER)
def resume(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    run = queries.run_of(project, pk)
    with refusals(request):
        actions.resume(run, user_of(request))
    return redirect(run)


@require_POST
@project_view(Role.RESEARCHER)
def cancel(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    actions.cancel(run := queries.run_of(project, pk))
    return redirect(run)


@require_POST
@project_view(Role.RESEARCHER)
def delete(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    actions.delete(queries.run_of(project, pk))
    return redirect("models", project.slug)


@require_POST
@project_view(Role.RESEARCHER)
def repeat(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    """Run the same recipe on the whole of a project or release, given as `slug/release`."""
    run, user = queries.run_of(project, pk), user_of(request)
    slug, _slash, release = request.POST.get("data", "").partition("/")
    other = project_for(user, slug, Role.RESEARCHER)
    with refusals(request):
        values = {"task": run.task, "name": run.name, "recipe": run.recipe, "release": release}
        return redirect(actions.start(other, user, values))
    return redirect(run)


@require_POST
@project_view(Role.RESEARCHER)
def rescore(request: HttpRequest, project: Project) -> HttpResponse:
    return redirect("job", project.slug, actions.start_rescoring(project, user_of(request)).pk)


@project_view(Role.RESEARCHER)
def transport(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    word = get_object_or_404(project.words, pk=pk)
    context: dict[str, Any] = {"project": project, "word": word}
    if plan := queries.plan_of(word, number_in(request, "run")):
        page = paginate(request, sorted(plan.rows, key=lambda row: -row["cost"]), 25)
        named = [row[column] for row in page for column in ("identifier", "source")]
        usages = {
            u.identifier: u
            for u in word.usages.filter(identifier__in=named).select_related("period")
        }
        rows = [(row, usages.get(row["identifier"]), usages.get(row["source"])) for row in page]
        highest = max(row["cost"] for row in plan.rows)
        context |= {"plan": plan, "page": page, "rows": rows, "highest": highest}
    return render(request, "modeling/transport.html", context)
