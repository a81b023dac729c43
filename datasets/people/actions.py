import secrets
from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.accounts import mail
from lscd_site.accounts.actions import reset_path
from lscd_site.accounts.models import User
from lscd_site.datasets.models import Invitation, Membership, Project, Role
from lscd_site.errors import Refusal
from lscd_site.pages import absolute

ROLES = [role.name.lower() for role in Role]
"""As the API and the command line name them."""
DEFAULT_DAYS, MAX_DAYS = 14, 365


def invite(project: Project, *, role: int, days: int, email: str = "") -> Invitation:
    """Make a link, and mail it if an address is given."""
    if not 1 <= days <= MAX_DAYS:
        raise Refusal(_("A link can be valid for 1 to %s days.") % MAX_DAYS)
    expires = timezone.now() + timedelta(days=days)
    invitation = Invitation(
        project=project, role=role, key=secrets.token_urlsafe(24), expires=expires
    )
    if email:
        text = _("You are invited to join “%(project)s” in LSCD Workbench:\n\n%(link)s\n")
        link = absolute(None, invitation.get_absolute_url())
        mail.send(email, _("An invitation to annotate"), text % {"project": project, "link": link})
    invitation.save()
    return invitation


def reset_path_for(admin: User, member: User) -> str:
    """A link that opens an account may be made only by someone with all of its rights."""
    _refuse_participant(member)
    mine = admin.memberships.filter(role=Role.ADMIN).values("project")
    elsewhere = member.is_superuser or member.memberships.exclude(project__in=mine).exists()
    if elsewhere and not admin.is_superuser:
        raise Refusal(_("This person works in other projects too. Ask the server’s admin."))
    return reset_path(member)


def valid_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).order_by("id")


def accept(invitation: Invitation, user: User) -> None:
    """An invitation never lowers a role."""
    _refuse_participant(user)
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
        _refuse_participant(user)
        Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
    else:
        project.memberships.filter(user=user).delete()


def members(project: Project) -> QuerySet[Membership]:
    """Without crowd participants, whom their study lists."""
    found = project.memberships.exclude(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return found.select_related("user").order_by("-role", "user__username")


def _refuse_participant(user: User) -> None:
    """Whoever knows a participant's id can enter their account, so it must gain no rights."""
    if not user.has_usable_password():
        raise Refusal(_("A crowd participant’s account is for its study alone."))
