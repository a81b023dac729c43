from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from lscd_site.accounts.current import user_of
from lscd_site.annotation.adjudication import actions, queries
from lscd_site.annotation.adjudication.forms import DecisionForm
from lscd_site.annotation.evidence import subject_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Subject
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.pages import bind, paginate, refusals


@project_view(Role.ADJUDICATOR)
def queue(request: HttpRequest, project: Project) -> HttpResponse:
    done = "decided" in request.GET
    page = paginate(request, queries.decided(project) if done else queries.queue(project), 25)
    cases = [(case, _path(project, case.subject)) for case in queries.cases(project, page)]
    context = {"project": project, "page": page, "cases": cases, "done": done}
    return render(request, "adjudication/queue.html", context)


@project_view(Role.ADJUDICATOR)
def case(
    request: HttpRequest, project: Project, task: str, usage: int, other: int | None = None
) -> HttpResponse:
    case = queries.case(project, Subject(task, usage, other))
    form = bind(DecisionForm, request)
    if form.is_valid():
        with refusals(form):
            actions.decide(project, user_of(request), case, **form.cleaned_data)
            messages.success(request, _("Decision saved."))
            if following := queries.queue(project).first():
                return redirect(_path(project, subject_of(following)))
            return redirect("adjudication", project.slug)
    context = {"project": project, "case": case, "form": form, "question": KINDS[task].question}
    return render(request, "adjudication/case.html", context)


def _path(project: Project, subject: Subject) -> str:
    return reverse("case", args=[project.slug, *filter(None, subject)])
