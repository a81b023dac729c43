from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.csrf import ensure_csrf_cookie

from lscd_site.accounts.current import user_of
from lscd_site.annotation.crowd.actions import entry_path
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.presence.queries import work_of
from lscd_site.annotation.training import guidelines
from lscd_site.annotation.work import gates, queries
from lscd_site.datasets.access import may_create_projects, project_view, projects_of, role_in
from lscd_site.datasets.models import Project, Role


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = {
        "enrolments": queries.enrolments_of(user),
        "presence_work": work_of(user),
        "projects": [each for each in projects_of(user) if role_in(each) > Role.ANNOTATOR],
        "may_create": may_create_projects(user),
    }
    return render(request, "work/home.html", context)


@ensure_csrf_cookie
@project_view(Role.ANNOTATOR)
def label(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    enrolment = queries.enrolment_in(project, user_of(request), pk)
    study = enrolment.study
    if (status := gates.barrier(enrolment)) in gates.PAGES and not enrolment.answered:
        return redirect(status, project.slug, pk)
    login_url = f"{reverse('login')}?{urlencode({'next': request.path})}"
    context = {
        "project": project,
        "study": study,
        "enrolment": enrolment,
        "question": KINDS[study.task].question,
        "guidelines": guidelines.html(guidelines.of(study)),
        "login_url": entry_path(enrolment) if enrolment.participant else login_url,
    }
    return render(request, "work/label.html", context)
