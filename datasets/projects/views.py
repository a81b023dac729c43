from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lscd_site.accounts.current import user_of
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.datasets.projects import actions
from lscd_site.datasets.projects.forms import ProjectForm, SettingsForm
from lscd_site.pages import bind, refusals


def create(request: HttpRequest) -> HttpResponse:
    form = bind(ProjectForm, request)
    if form.is_valid():
        return redirect(
            "import", actions.create_project(user_of(request), **form.cleaned_data).slug
        )
    return render(request, "projects/create.html", {"form": form})


@project_view(Role.RESEARCHER)
def settings(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(SettingsForm, request, instance=copy(project))
    if form.is_valid():
        with refusals(form):
            actions.change_settings(project, **form.cleaned_data)
            messages.success(request, _("Settings saved."))
            return redirect("settings", project.slug)
    return render(request, "projects/settings.html", {"project": project, "form": form})
