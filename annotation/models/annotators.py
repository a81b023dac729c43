from typing import Self

from django.conf import settings
from django.db import models

from lscd_site.datasets.models import Project, Staged


class Annotator(Staged):
    """Whoever gave labels in a project: an account, a name in an imported file, or a model."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotators")
    name = models.CharField(max_length=200)
    """As written in files. For an account this is a pseudonym, which outlives the account."""
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    is_model = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    """Gets no items."""
    left_out = models.BooleanField(default=False)
    """Gets no items, and their labels are kept but do not count."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_annotator_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_annotator_account"),
        ]

    def __str__(self) -> str:
        return self.user.username if self.user else self.name

    @classmethod
    def counting(cls, project: Project) -> models.QuerySet[Self]:
        """The annotators whose labels enter gold and agreement."""
        return cls.admitted(project).filter(left_out=False)

    @classmethod
    def admitted(cls, project: Project) -> models.QuerySet[Self]:
        """Those whose decisions count. Leaving out someone's labels undoes no adjudication."""
        everyone = cls.objects.filter(project=project)
        return everyone if project.include_models else everyone.filter(is_model=False)
