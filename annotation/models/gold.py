"""Gold: derived from judgments and decisions, and recomputable from them."""

from django.db import models

from lscd_site.annotation.models.subjects import AboutUsages, Task
from lscd_site.datasets.models import Project, Staged, Word


class ImportedClusters(Staged):
    """A clustering that came in a file. A word's newest one counts."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    labels = models.JSONField()
    """[usage id, cluster] entries."""
    created = models.DateTimeField(auto_now_add=True)


class WordGold(models.Model):
    """The JSON fields are described where they are made, in the `gold` package."""

    word = models.OneToOneField(Word, models.CASCADE, primary_key=True, related_name="gold")
    revision = models.BigIntegerField()
    """The word's revision that this was computed from. It is stale if that has moved on."""
    usage_count = models.PositiveIntegerField()
    pairs = models.JSONField(null=True)
    senses = models.JSONField(null=True)
    agreement = models.JSONField()
    tallies = models.JSONField()
    """The tables behind `agreement`, which add up to the project's."""
    clusters = models.JSONField()
    """[usage id, cluster] entries, with the clusters in the order of the frequency lists."""
    labels = models.JSONField()
    """[usage id, sense id] entries."""


class ProjectGold(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="gold")
    revision = models.BigIntegerField()
    """The sum of the revisions of the words' gold that this was computed from."""
    agreement = models.JSONField()
    computed = models.DateTimeField(auto_now=True)


class Disagreement(AboutUsages):
    """A subject that waits for an adjudicator."""

    task = models.CharField(max_length=10, choices=Task)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    priority = models.FloatField()
    decided = models.BooleanField()
    """Whether there is a decision, made before the latest judgment came."""

    class Meta:
        ordering = ["-priority", "usage_id", "other_id"]
        indexes = [models.Index(fields=["project", "-priority", "usage", "other"], name="queue")]
