from django.db import models

from lscd_site.annotation.models.subjects import AboutUsages
from lscd_site.datasets.models import Staged


class ListedPair(AboutUsages, Staged):
    """A pair that a file lists, whether or not anyone has judged it."""

    name = models.TextField(blank=True)
    """Its identifier in that file."""
    extra = models.JSONField(default=dict)
