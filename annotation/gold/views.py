from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.gold import actions, findings, queries, ranking, report
from lscd_site.annotation.models import Annotator, Depth, ImportedClusters, Task, WordGold
from lscd_site.datasets.access import project_view, role_in
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import paginate


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    if role_in(project) == Role.ANNOTATOR:
        return redirect("home")
    spans, between = ranking.spans(project, request.GET.get("between", ""))
    by = request.GET.get("sort", "graded")
    rows = ranking.rank(project, between, by)
    page, graphs = paginate(request, rows), [row["graph"] for row in rows if row.get("graph")]
    for row in page:
        row["reasons"] = findings.reasons(row["graph"]["need"]) if row.get("graph") else []
    context = {
        "project": project,
        "page": page,
        "spans": spans,
        "between": between,
        "sort": "sense_graded" if by == "graded" and not graphs else by,
        "graphs": len(graphs),
        "proved": sum(graph["stats"]["optimal"] for graph in graphs),
        "better": [
            r for r in rows if r.get("graph") and r["graph"]["stats"]["better_loss"] is not None
        ],
        "unchecked": WordGold.objects.filter(
            word__project=project, depth__lt=Depth.CHECKED
        ).count(),
        "has_graded": any(row.get("graded") is not None for row in rows),
        "has_senses": any(row.get("has_senses") for row in rows),
        "agreement": queries.project_agreement(queries.Names(project)),
        "stale": queries.stale_count(project),
        "manages": role_in(project) >= Role.RESEARCHER,
        "model_labelled": Annotator.counting(project).filter(is_model=True).exists(),
        "has_imported": ImportedClusters.objects.filter(word__project=project).exists(),
    }
    return render(request, "gold/project.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def recompute(request: HttpRequest, project: Project) -> HttpResponse:
    check = "check" in request.POST
    recluster = None if check else "recluster" in request.POST
    job = actions.start_gold(project, user_of(request), recluster=recluster, check=check)
    return redirect("job", project.slug, job.pk)


@project_view(Role.RESEARCHER)
def agreement(request: HttpRequest, project: Project, pk: int | None = None) -> HttpResponse:
    word = None if pk is None else get_object_or_404(project.words, pk=pk)
    tasks = report.agreement(queries.Names(project), word)
    task = request.GET.get("task") if request.GET.get("task") in tasks else next(iter(tasks), None)
    context: dict[str, Any] = {
        "project": project,
        "word": word,
        "task": task,
        "tasks": list(tasks),
        "stale": queries.stale_count(project),
        "model_labelled": Annotator.counting(project).filter(is_model=True).exists(),
    }
    if task:
        found = tasks[task]
        couples = dict(enumerate(found["couples"], 1))
        couple = next((c for n, c in couples.items() if str(n) == request.GET.get("couple")), None)
        confusion = (couple or found)["confusion"]
        context |= found | {
            "scaled": task != Task.SENSES,
            "zeros": 100 * found["figures"].get("zeros", 0),
            "couple": couple,
            "matrix": confusion and report.shaded(found["categories"], confusion),
            "grid": report.grid(
                found["couples"], "kappa" if task == Task.SENSES else "kappa_weighted"
            ),
        }
        if not word:
            context["page"] = paginate(request, report.words(project, task))
            context["ceilings"] = queries.ceilings(project) if task == Task.PAIRS else None
    return render(request, "gold/agreement.html", context)
