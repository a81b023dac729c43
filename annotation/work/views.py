from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from lscd_site.accounts.current import user_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.work import queries
from lscd_site.datasets.access import may_create_projects, project_view, projects_of, role_in
from lscd_site.datasets.models import Project, Role


def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = {
        "enrolments": queries.enrolments_of(user),
        "projects": [each for each in projects_of(user) if role_in(each) > Role.ANNOTATOR],
        "may_create": may_create_projects(user),
    }
    return render(request, "work/home.html", context)


@ensure_csrf_cookie
@project_view(Role.ANNOTATOR)
def label(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    enrolment = queries.enrolment_in(project, user_of(request), pk)
    study = enrolment.study
    context = {
        "project": project,
        "study": study,
        "enrolment": enrolment,
        "question": KINDS[study.task].question,
    }
    return render(request, "work/label.html", context)
