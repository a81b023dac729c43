from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from lscd_site.datasets.models import Project
from lscd_site.jobs.models import Job


class Release(models.Model):
    """A zip that never changes. The row only indexes it: the zip describes itself."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=50)
    created = models.DateTimeField()
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    manifest = models.JSONField()
    """A copy of the zip's `release.json`."""

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.project.slug, self.pk])

    @property
    def path(self) -> Path:
        return Path(settings.MEDIA_ROOT, "releases", str(self.project_id), f"{self.sha256}.zip")

    @property
    def folder(self) -> str:
        """The name of the one folder in the zip."""
        return self.manifest["folder"]
