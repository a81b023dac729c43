from django.db import models

from lscd_site.annotation.models.studies import Study
from lscd_site.jobs.models import Job


class Review(models.Model):
    """The last report on a study that is too large to be reported on in a request."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    report = models.JSONField(null=True)
    stamp = models.BigIntegerField(default=0)
    """Changes whenever the study's answers do."""
    computed = models.DateTimeField(null=True)
