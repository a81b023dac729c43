from django.db import models

from lscd_site.annotation.models.studies import Study


class Listing(models.Model):
    """An uploaded list of items, as rows of the ids of a word and its one or two usages."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="listing")
    rows = models.JSONField()
