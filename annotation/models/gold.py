"""Gold: derived from judgments and decisions, and recomputable from them."""

from django.db import models

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.subjects import AboutUsages
from lscd_site.datasets.models import Project, Staged, Word


class ImportedClusters(Staged):
    """A clustering that came in a file. A word's newest one counts."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    labels = models.JSONField()
    """[usage id, cluster] entries."""
    created = models.DateTimeField(auto_now_add=True)


class Pin(AboutUsages):
    """An adjudicator's ruling that two usages share a cluster, or do not."""

    together = models.BooleanField()
    annotator = models.ForeignKey(Annotator, models.RESTRICT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["usage", "other"], name="one_pin")]


class ClusterName(models.Model):
    """Cluster numbers change, so a name belongs to the usages that it was given to."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    usages = models.JSONField()

    class Meta:
        ordering = ["id"]


class Depth(models.IntegerChoices):
    """How much work went into a word's gold."""

    DRAFT = 0
    """The proof was cut short, to keep up with annotators."""
    FULL = 1
    CHECKED = 2
    """Also the ties, the proof of imported clusters and the ceiling for models."""


class WordGold(models.Model):
    """The JSON fields are described where they are made, in the `gold` package."""

    word = models.OneToOneField(Word, models.CASCADE, primary_key=True, related_name="gold")
    revision = models.BigIntegerField()
    """The word's revision that this was computed from. It is stale if that has moved on."""
    depth = models.PositiveSmallIntegerField(choices=Depth, default=Depth.FULL)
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
    halves = models.JSONField(null=True)
    """The figures from each half of the judgments, which give the project's ceiling."""


class ProjectGold(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="gold")
    revision = models.BigIntegerField()
    """A sum that rises with the revision and the depth of each word's gold."""
    agreement = models.JSONField()
    details = models.JSONField(default=dict)
    """Agreement by annotator, period and round."""
    ceilings = models.JSONField(null=True)
    """None until every word is checked."""
    computed = models.DateTimeField(auto_now=True)
