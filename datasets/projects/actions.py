from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.datasets.access import may_create_projects
from lscd_site.datasets.models import Membership, Period, Project, Role, touch
from lscd_site.errors import Refusal
from lscd_site.jobs.models import Job

GOLD_SETTINGS = ["threshold", "rare", "frequent", "min_instances", "include_models"]
SETTINGS = ["name", "description", "language", *GOLD_SETTINGS]


@transaction.atomic
def create_project(user: User, **fields: Any) -> Project:
    if not may_create_projects(user):
        raise PermissionDenied(_("Only researchers and admins can create projects."))
    project = Project.objects.create(**fields)
    Membership.objects.create(project=project, user=user, role=Role.ADMIN)
    return project


@contextmanager
def existing_or_tentative(slug: str) -> Iterator[Project]:
    """The project of that name. One that is made for the block goes again if the block fails."""
    try:
        Project._meta.get_field("slug").clean(slug, None)
    except ValidationError as error:
        raise Refusal(f"“{slug}” cannot name a project. {error.messages[0]}") from error
    project, created = Project.objects.get_or_create(slug=slug, defaults={"name": slug})
    try:
        yield project
    except BaseException:
        if created and not project.words.exists():
            Job.objects.filter(project_id=project.pk).delete()
            project.delete()
        raise


@transaction.atomic
def change_settings(project: Project, *, periods: list[str] | None = None, **fields: Any) -> None:
    """`periods` names every period, earliest first."""
    stored = Project.objects.filter(pk=project.pk)
    affects_gold = not stored.filter(
        **{k: fields[k] for k in GOLD_SETTINGS if k in fields}
    ).exists()
    stored.update(**fields)
    project.refresh_from_db()
    if project.rare is not None and project.rare >= (project.frequent or 3):
        raise Refusal(_("k must be smaller than n, or a cluster could be gained and lost at once."))
    known = list(project.periods.values_list("name", flat=True))
    if periods is not None and periods != known:
        if sorted(periods) != sorted(known):
            raise Refusal(_("List each of these periods once: %s.") % ", ".join(known))
        for position, name in enumerate(periods):
            Period.objects.filter(project=project, name=name).update(position=position)
        affects_gold = True
    if affects_gold:
        touch(project.words.all())
