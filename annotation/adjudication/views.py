from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.annotation.adjudication import actions, queries
from lscd_site.annotation.adjudication.forms import DecisionForm, FilterForm, RulesForm, SettleForm
from lscd_site.annotation.adjudication.models import Act, Rules
from lscd_site.annotation.evidence import subject_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Subject
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, paginate, refusals

PAGE = 25


@project_view(Role.ADJUDICATOR)
def queue(request: HttpRequest, project: Project) -> HttpResponse:
    filters = FilterForm(request.GET)
    waiting = queries.queue(project, **filters.chosen)
    filters.offer_words(project)
    return _list(
        request,
        project,
        waiting,
        filters=filters,
        filtered=any(value not in (None, "") for value in filters.chosen.values()),
        majorities=min(waiting.filter(majority=True).count(), actions.MAX_ACCEPTED),
    )


@project_view(Role.ADJUDICATOR)
def decided(request: HttpRequest, project: Project) -> HttpResponse:
    return _list(request, project, queries.decided(project))


@require_POST
@project_view(Role.ADJUDICATOR)
def accept(request: HttpRequest, project: Project) -> HttpResponse:
    with refusals(request):
        waiting = queries.queue(project, **FilterForm(request.GET).chosen)
        n = actions.accept_majorities(project, user_of(request), waiting).count
        messages.success(request, ngettext("%s case decided.", "%s cases decided.", n) % f"{n:,}")
    return redirect(_filtered(request, "adjudication", project.slug))


@project_view(Role.ADJUDICATOR)
def case(
    request: HttpRequest, project: Project, task: str, usage: int, other: int | None = None
) -> HttpResponse:
    case = queries.case(project, Subject(task, usage, other))
    waiting = queries.queue(project, **FilterForm(request.GET).chosen)
    after = queries.following(waiting, case.subject)
    following = after and _path(request, project, subject_of(after))
    form = bind(DecisionForm, request, case=case)
    if form.is_valid():
        with refusals(form):
            actions.decide(project, user_of(request), case.subject, **form.cleaned_data)
            return redirect(following or _filtered(request, "adjudication", project.slug))
    kind = KINDS[task]
    return _page(
        request,
        project,
        "case",
        case=case,
        form=form,
        kind=kind,
        following=following,
        left=waiting.count(),
        choices=[(o, sum(o.label in a.labels for a in case.answers)) for o in case.options],
    )


@project_view(Role.ADJUDICATOR)
def flags(request: HttpRequest, project: Project, *, left_out: bool = False) -> HttpResponse:
    page = paginate(request, (queries.left_out if left_out else queries.flagged)(project), PAGE)
    return _page(request, project, "flags", page=page, left_out=left_out)


@project_view(Role.ADJUDICATOR)
def usage(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    usage, flagged = queries.usage(project, pk), queries.flagged(project).exclude(pk=pk)
    after = flagged.filter(pk__gt=pk).first() or flagged.first()
    following = after and reverse("flagged-usage", args=[project.slug, after.pk])
    form = bind(SettleForm, request)
    if form.is_valid():
        with refusals(form):
            actions.settle(project, user_of(request), usage, **form.cleaned_data)
            return redirect(following or reverse("flags", args=[project.slug]))
    return _page(
        request,
        project,
        "usage",
        usage=usage,
        form=form,
        following=following,
        blind=Rules.of(project).blind,
        # A browser drops carriage returns and NULs, which would shift a selection's offsets.
        text=usage.context.replace("\r", " ").replace("\0", " "),
    )


@project_view(Role.ADJUDICATOR)
def trail(request: HttpRequest, project: Project) -> HttpResponse:
    page = paginate(request, queries.trail(project), 50)
    return render(request, "adjudication/trail.html", {"project": project, "page": page})


@require_POST
@project_view(Role.ADJUDICATOR)
def undo(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    act = get_object_or_404(Act, project=project, pk=pk)
    with refusals(request):
        actions.undo(project, user_of(request), act)
        messages.success(request, _("Undone. The queue catches up in a few seconds."))
    if act.kind == Act.Kind.DECIDE:
        return redirect(_path(request, project, subject_of(act.decisions.get())))
    if act.usage_id:
        return redirect("flagged-usage", project.slug, act.usage_id)
    return redirect(_filtered(request, "adjudication", project.slug))


@project_view(Role.RESEARCHER)
def rules(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(RulesForm, request, instance=Rules.of(project))
    if form.is_valid():
        actions.set_rules(project, user_of(request), **form.cleaned_data)
        messages.success(request, _("Saved. The queue catches up in a few seconds."))
        return redirect("adjudication", project.slug)
    return render(request, "adjudication/rules.html", {"project": project, "form": form})


def _list(request: HttpRequest, project: Project, rows: Any, **context: Any) -> HttpResponse:
    page = paginate(request, rows, PAGE)
    cases = [(c, _path(request, project, c.subject)) for c in queries.cases(project, page)]
    return _page(request, project, "queue", page=page, cases=cases, **context)


def _page(request: HttpRequest, project: Project, name: str, **context: Any) -> HttpResponse:
    """Working pages offer to undo the user's last act."""
    context |= {"project": project, "last": queries.last_step(project, user_of(request))}
    return render(request, f"adjudication/{name}.html", context)


def _path(request: HttpRequest, project: Project, subject: Subject) -> str:
    return _filtered(request, "case", project.slug, *filter(None, subject))


def _filtered(request: HttpRequest, name: str, *arguments: Any) -> str:
    """A path that keeps the request's filters."""
    kept = {key: value for key in FilterForm.base_fields if (value := request.GET.get(key))}
    return reverse(name, args=arguments, query=kept)
