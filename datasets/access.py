"""Who may do what in a project. Outsiders get 404; members with too low a role get 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from lscd_site.accounts.current import user_of
from lscd_site.accounts.models import User
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal

type View = Callable[..., HttpResponseBase]


def projects_of(user: User) -> QuerySet[Project]:
    """The user's projects, each with the user's `role` in it."""
    if user.is_superuser:
        return Project.objects.annotate(role=Value(Role.ADMIN.value))
    return Project.objects.filter(memberships__user=user).annotate(role=F("memberships__role"))


def role_in(project: Project) -> Role:
    """The user's role in a project that came from `projects_of`."""
    return Role(vars(project)["role"])


def project_for(user: User, slug: str, role: Role) -> Project:
    try:
        project = projects_of(user).get(slug=slug)
    except Project.DoesNotExist:
        raise Http404 from None
    if role_in(project) < role:
        raise PermissionDenied(_("This needs the role %s in this project.") % role.label)
    return project


def project_named(slug: str) -> Project:
    """For the command line, which may do everything."""
    if project := Project.objects.filter(slug=slug).first():
        return project
    known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
    raise Refusal(f"There is no project “{slug}”. Projects: {known}.")


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role__gte=Role.RESEARCHER).exists()


def project_view(role: Role) -> Callable[[View], View]:
    """Turn the URL's `slug` into the view's `project` argument, for members with this role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            return view(request, project_for(user_of(request), slug, role), **arguments)

        return checked

    return decorate
