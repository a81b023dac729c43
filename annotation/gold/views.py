from itertools import combinations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.gold import actions, queries, ranking
from lscd_site.annotation.models import Annotator, ImportedClusters
from lscd_site.datasets.access import project_view, role_in
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import paginate


@project_view(Role.ANNOTATOR)
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    if role_in(project) == Role.ANNOTATOR:
        return redirect("home")
    if role_in(project) == Role.ADJUDICATOR:
        return redirect("adjudication", project.slug)
    periods = list(project.periods.all())
    spans = {f"{a.pk}-{b.pk}": (a, b) for a, b in combinations(periods, 2)}
    widest = (periods[0], periods[-1]) if spans else None
    between = spans.get(request.GET.get("between", ""), widest)
    by = request.GET.get("sort", "graded")
    rows = ranking.rank(project, between, by)
    context = {
        "project": project,
        "page": paginate(request, rows),
        "periods": periods,
        "spans": spans,
        "between": between,
        "sort": by,
        "has_pairs": any(row.get("has_pairs") for row in rows),
        "has_senses": any(row.get("has_senses") for row in rows),
        "agreement": queries.project_agreement(queries.Names(project)),
        "stale": queries.stale_count(project),
        "model_labelled": Annotator.counting(project).filter(is_model=True).exists(),
        "has_imported": ImportedClusters.objects.filter(word__project=project).exists(),
    }
    return render(request, "gold/project.html", context)


@project_view(Role.RESEARCHER)
def word(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    word = get_object_or_404(project.words, pk=pk)
    names, gold = queries.Names(project), queries.gold_of(word)
    clusters, labels = (dict(gold.clusters), dict(gold.labels)) if gold else ({}, {})
    page = paginate(request, word.usages.select_related("period").order_by("period", "id"), 50)
    context = {
        "project": project,
        "word": word,
        "summary": queries.word_summary(names, word),
        "presence": queries.presence(names, gold) if gold else [],
        "periods": names.periods.values(),
        "page": page,
        "usages": [
            (usage, clusters.get(usage.pk), names.senses[word.pk].get(labels.get(usage.pk, 0)))
            for usage in page
        ],
    }
    return render(request, "gold/word.html", context)


@require_POST
@project_view(Role.RESEARCHER)
def recompute(request: HttpRequest, project: Project) -> HttpResponse:
    job = actions.start_gold(project, user_of(request), recluster="recluster" in request.POST)
    return redirect("job", project.slug, job.pk)
