import shutil
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from lscd_site.datasets.models import Project, Word
from lscd_site.jobs.models import Job, State
from lscd_site.modeling.engine.tasks import TASKS, Task


class Work(models.Model):
    """Something that a job makes, and that outlives the job's row."""

    name = models.CharField(max_length=200)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def state(self) -> State:
        return State.DONE if self.finished else State(self.job.state if self.job else "cancelled")


class Run(Work):
    """A model's predictions for one task, with their scores; or a sweep's scores alone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    task = models.CharField(max_length=20)
    recipe = models.JSONField(null=True)
    """In full; None for uploaded predictions."""
    recipe_key = models.CharField(max_length=64, db_index=True)
    sweep = models.JSONField(null=True)
    selection = models.JSONField(default=dict)
    """Which of the project's data: see `source.Selection`."""
    score = models.FloatField(null=True)
    """The task's metric."""
    scored = models.DateTimeField(null=True)
    gold_key = models.CharField(max_length=16, blank=True)
    """Runs with the same key were scored on the same items with the same gold."""
    gold_revision = models.BigIntegerField(null=True)
    """The project's, when it was scored. None for a release, which never changes."""
    report = models.JSONField(default=dict)
    """The scores, and how the predictions were made."""
    resamples = models.JSONField(default=list)
    by_word = models.JSONField(default=list)
    predictions = models.BinaryField(null=True)
    """predictions.tsv, gzipped."""

    HEAVY = ("resamples", "by_word", "predictions")

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.project.slug, self.pk])

    @property
    def about_task(self) -> Task:
        return TASKS[self.task]


class TransportPlan(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="plans")
    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    rows = models.JSONField()
    """One for each later usage and earlier period: see `engine.changes.plans`."""


class TrainedModel(Work):
    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    recipe = models.JSONField()
    """With the encoder that training starts from."""
    options = models.JSONField()
    sources = models.ManyToManyField(Project, related_name="+")
    """Every project that it learns from."""
    release = models.CharField(max_length=50, blank=True)
    """Of its own project, to learn from that release's train split."""
    report = models.JSONField(default=dict)

    PREFIX = "trained:"

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_model")]

    def get_absolute_url(self) -> str:
        return reverse("trained-model", args=[self.project.slug, self.pk])

    @property
    def reference(self) -> str:
        """Its name in a recipe."""
        return f"{self.PREFIX}{self.project.slug}/{self.name}"

    @property
    def folder(self) -> Path:
        return Path(settings.MEDIA_ROOT, "models", str(self.pk))


@receiver(post_delete, sender=TrainedModel)
def _remove_weights(instance: TrainedModel, **_: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
