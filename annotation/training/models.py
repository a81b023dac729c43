from django.db import models

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.studies import Enrolment
from lscd_site.annotation.models.subjects import Task
from lscd_site.datasets.models import Project


class Consent(models.Model):
    """An annotator's agreement, with the very words that they agreed to."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="consents")
    warning = models.TextField()
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)


class Example(models.Model):
    """A question of a task's tutorial. It holds its own texts, which are not project data."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="examples")
    task = models.CharField(max_length=10, choices=Task)
    lemma = models.CharField(max_length=200)
    usages = models.JSONField()
    """Each usage in segments, of which the odd ones are the target."""
    gloss = models.TextField(blank=True)
    """The sense whose fit is rated, in that task."""
    options = models.JSONField(default=list)
    """The glosses to choose from, in that task. Their labels count from 1."""
    label = models.IntegerField()
    explanation = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]


class Trial(models.Model):
    """One try at a task's tutorial. It holds for every study of that task in the project."""

    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="trials")
    task = models.CharField(max_length=10, choices=Task)
    answers = models.JSONField(default=dict)
    """The label given, by example id."""
    score = models.FloatField(null=True)
    """The percentage of right answers, once all are in."""
    forgiven = models.BooleanField(default=False)
    """Whether it was given back to the annotator as a further try."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
