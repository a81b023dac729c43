from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from lscd_site.annotation.gold.queries import Names, stale_count
from lscd_site.annotation.statistics.files import WRITERS
from lscd_site.annotation.statistics.tables import TABLES
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role

ROWS_SHOWN = 200


@project_view(Role.RESEARCHER)
def statistics(request: HttpRequest, project: Project) -> HttpResponse:
    names = Names(project)
    tables = {name: make(names) for name, make in TABLES.items()}
    shown = [
        (name, t, [list(zip(row, t.alignment, strict=True)) for row in t.rows[:ROWS_SHOWN]])
        for name, t in tables.items()
    ]
    context = {"project": project, "tables": shown, "stale": stale_count(project)}
    return render(request, "statistics/tables.html", context)


@project_view(Role.RESEARCHER)
def download(request: HttpRequest, project: Project, name: str, ending: str) -> HttpResponse:
    if name not in TABLES or ending not in WRITERS:
        raise Http404
    if stale_count(project):  # The page says that gold is being brought up to date.
        return redirect("statistics", project.slug)
    disposition = content_disposition_header(True, f"{project.slug}-{name}.{ending}")
    return HttpResponse(
        WRITERS[ending](TABLES[name](Names(project))),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
