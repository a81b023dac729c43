import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.datasets.models import Invitation, Membership, Project, Role
from lscd_site.errors import Refusal


def invite(project: Project, *, role: int, days: int) -> Invitation:
    expires = timezone.now() + timedelta(days=days)
    return project.invitations.create(role=role, key=secrets.token_urlsafe(24), expires=expires)


def valid_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).order_by("id")


def accept(invitation: Invitation, user: User) -> None:
    """An invitation never lowers a role."""
    member = {"project": invitation.project, "user": user}
    Membership.objects.get_or_create(**member, defaults={"role": invitation.role})
    Membership.objects.filter(**member, role__lt=invitation.role).update(role=invitation.role)


@transaction.atomic
def set_role(project: Project, user: User, role: int | None) -> None:
    """None removes the member. Their judgments stay."""
    admins = project.memberships.filter(role=Role.ADMIN)
    if role != Role.ADMIN and [admin.user_id for admin in admins] == [user.pk]:
        raise Refusal(_("Make someone else an admin of this project first."))
    if role:
        Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
    else:
        project.memberships.filter(user=user).delete()
