from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt

from lscd_site.accounts.current import user_of
from lscd_site.annotation.releases import actions, comparison, credit, layout, queries
from lscd_site.annotation.releases.cleaning import explained
from lscd_site.annotation.releases.forms import CompareForm, ReleaseForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, paginate, refusals

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@project_view(Role.RESEARCHER)
def releases(request: HttpRequest, project: Project) -> HttpResponse:
    page = paginate(request, queries.releases_of(project), 50)
    context = {
        "project": project,
        "page": page,
        "rows": [(release, queries.overview(release.manifest)) for release in page],
        "under_way": queries.under_way(project),
        "has_words": project.words.exists(),
    }
    return render(request, "releases/list.html", context)


@project_view(Role.RESEARCHER)
def create(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ReleaseForm, request, project=project)
    if form.is_valid():
        with refusals(form):
            job = actions.start_release(project, user_of(request), form.options())
            return redirect("job", project.slug, job.pk)
    return render(request, "releases/create.html", {"project": project, "form": form})


@project_view(Role.RESEARCHER)
def release(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    release = get_object_or_404(queries.releases_of(project), pk=pk)
    manifest = release.manifest
    context = queries.overview(manifest) | {
        "project": project,
        "release": release,
        "previous": queries.releases_of(project).filter(pk__lt=pk).first(),
        "left_out": [(lemma, explained(why)) for lemma, why in manifest["left_out"].items()],
        "bibtex": credit.bibtex(manifest),
        "licence": credit.licence(manifest),
    }
    return render(request, "releases/release.html", context)


@project_view(Role.RESEARCHER)
def datasheet(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    release = get_object_or_404(queries.releases_of(project), pk=pk)
    with refusals(request):
        body = queries.text(release, layout.DATASHEET).partition("\n---\n")[2]
        html = _MARKDOWN.render(body)
        context = {"project": project, "release": release, "datasheet": mark_safe(html)}
        return render(request, "releases/datasheet.html", context)
    return redirect(release)


@project_view(Role.RESEARCHER)
def download(request: HttpRequest, project: Project, pk: int) -> HttpResponseBase:
    release = get_object_or_404(queries.releases_of(project), pk=pk)
    with refusals(request):
        return queries.download(release)
    return redirect(release)


@project_view(Role.RESEARCHER)
def compare(request: HttpRequest, project: Project) -> HttpResponse:
    newest = list(queries.releases_of(project).values_list("name", flat=True)[:2])
    if len(newest) < 2:
        return redirect("releases", project.slug)
    form = CompareForm({"new": newest[0], "old": newest[1]} | request.GET.dict(), project=project)
    context = {"project": project, "form": form}
    if form.is_valid():
        with refusals(form):
            found = comparison.compare(**form.cleaned_data)
            context |= {"comparison": found, "page": paginate(request, found.words)}
    return render(request, "releases/compare.html", context)
