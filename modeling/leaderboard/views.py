from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.modeling.engine.tasks import METRICS, TASKS
from lscd_site.modeling.leaderboard import queries, tables
from lscd_site.modeling.runs.queries import runs_of, stale_runs
from lscd_site.modeling.runs.views import number_in
from lscd_site.pages import paginate


def boards_for(request: HttpRequest, project: Project, task: str) -> list[queries.Board]:
    if task not in TASKS:
        raise Http404
    return queries.boards(project, task, number_in(request, "against"))


@project_view(Role.RESEARCHER)
def models(request: HttpRequest, project: Project) -> HttpResponse:
    scored = list(project.runs.exclude(score=None).values_list("task", flat=True))
    task = request.GET.get("task") or next(iter(scored), "graded")
    context = {
        "project": project,
        "boards": boards_for(request, project, task),
        "task": TASKS[task],
        "metric": METRICS[TASKS[task].metric],
        "tasks": [TASKS[name] for name in TASKS if name in scored],
        "stale": stale_runs(project).exists(),
        "page": paginate(request, runs_of(project).defer("report", "recipe"), 30),
        "trained": project.trained_models.select_related("job").defer("report"),
    }
    return render(request, "modeling/models.html", context)


@project_view(Role.RESEARCHER)
def table(request: HttpRequest, project: Project, task: str, suffix: str) -> HttpResponse:
    return download(request, project, task, suffix)


def download(request: HttpRequest, project: Project, task: str, suffix: str) -> HttpResponse:
    if suffix not in tables.FORMATS:
        raise Http404
    boards = boards_for(request, project, task)
    text = tables.FORMATS[suffix](tables.of_boards(task, boards))
    return tables.attachment(text.encode(), f"{project.slug}-{task}.{suffix}")
