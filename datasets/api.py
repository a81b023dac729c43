"""The base of API routes that belong to a project."""

from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from lscd_site.accounts.current import user_of
from lscd_site.accounts.models import User
from lscd_site.datasets.access import project_for
from lscd_site.datasets.models import Project, Role


class ProjectAPI(GenericAPIView):
    """An API route under a project's `slug`; `write_role`, if set, guards all but reading."""

    role = Role.RESEARCHER
    write_role: Role | None = None
    project: Project
    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        writing = request.method not in SAFE_METHODS
        role = self.write_role if writing and self.write_role else self.role
        self.user = user_of(request)
        self.project = project_for(self.user, kwargs["slug"], role)
