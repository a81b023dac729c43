from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lscd_site.accounts.current import user_of
from lscd_site.accounts.forms import SignUpForm
from lscd_site.datasets.access import project_view
from lscd_site.datasets.models import Project, Role
from lscd_site.datasets.people import actions
from lscd_site.datasets.people.forms import InvitationForm, RoleForm
from lscd_site.pages import absolute, bind, refusals


@project_view(Role.ADMIN)
def people(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(InvitationForm, request)
    if form.is_valid():
        with refusals(form):
            actions.invite(project, **form.cleaned_data)
            return redirect("people", project.slug)
    invitations = actions.valid_invitations().filter(project=project)
    context = {
        "project": project,
        "form": form,
        "roles": Role.choices,
        "members": actions.members(project),
        "invitations": [(i, absolute(request, i.get_absolute_url())) for i in invitations],
    }
    return render(request, "people/people.html", context)


@require_POST
@project_view(Role.ADMIN)
def member(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    user, form = get_object_or_404(project.memberships, pk=pk).user, bind(RoleForm, request)
    if form.is_valid():
        with refusals(request):
            role = None if "remove" in request.POST else form.cleaned_data["role"]
            actions.set_role(project, user, role)
    return redirect("home") if user == request.user else redirect("people", project.slug)


@require_POST
@project_view(Role.ADMIN)
def reset(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    user = get_object_or_404(project.memberships, pk=pk).user
    with refusals(request):
        link = absolute(request, actions.reset_path_for(user_of(request), user))
        return render(request, "people/reset.html", {"project": project, "who": user, "link": link})
    return redirect("people", project.slug)


@require_POST
@project_view(Role.ADMIN)
def revoke(request: HttpRequest, project: Project, pk: int) -> HttpResponse:
    get_object_or_404(project.invitations, pk=pk).delete()
    return redirect("people", project.slug)


@login_not_required
def join(request: HttpRequest, key: str) -> HttpResponse:
    if not (invitation := actions.valid_invitations().filter(key=key).first()):
        return render(request, "people/expired.html", status=404)
    form = None if request.user.is_authenticated else bind(SignUpForm, request)
    if form and form.is_valid():
        login(request, form.save())
    if request.method == "POST" and request.user.is_authenticated:
        with refusals(request):
            actions.accept(invitation, user_of(request))
        return redirect("home")
    return render(request, "people/join.html", {"invitation": invitation, "form": form})
