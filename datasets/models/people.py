from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models.projects import Project


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = 1, _("Annotator")
    ADJUDICATOR = 2, _("Adjudicator")
    RESEARCHER = 3, _("Researcher")
    ADMIN = 4, _("Admin")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(_("role"), choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]


class Invitation(models.Model):
    """A link by which anyone who has it joins a project, until it expires."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.PositiveSmallIntegerField(_("role"), choices=Role)
    key = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.key])
