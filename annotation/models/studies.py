"""Studies and their queue of work."""

import secrets

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.subjects import AboutUsages, Task
from lscd_site.datasets.models import Project, Word
from lscd_site.jobs.models import Job


def random_seed() -> int:
    return secrets.randbelow(10**6)


class Study(models.Model):
    class State(models.TextChoices):
        PREPARING = "preparing", _("Being prepared")
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(_("name"), max_length=200)
    task = models.CharField(max_length=10, choices=Task)
    words = models.ManyToManyField(Word, related_name="+")
    design = models.CharField(max_length=20)
    size = models.PositiveIntegerField(null=True, blank=True, validators=[MinValueValidator(1)])
    """The number that the design asks for, if it asks for one."""
    seed = models.PositiveIntegerField(_("seed"), default=random_seed)
    per_item = models.PositiveSmallIntegerField(
        _("annotators per item"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
    )
    everyone = models.BooleanField(default=False)
    """Whether every member of the project may take part, or only those enrolled."""
    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    item_count = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    """How many of the `wanted` answers are in."""
    last_position = models.BigIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.project.slug, self.pk])

    @property
    def wanted(self) -> int:
        return self.item_count * self.per_item


class Enrolment(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="enrolments")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="enrolments")
    answered = models.PositiveIntegerField(default=0)
    cursor = models.BigIntegerField(default=0)
    """The position of the last item offered. Nothing before it can still need this annotator."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "annotator"], name="one_enrolment")]

    @property
    def remaining(self) -> int:
        """At most this many items are left for the annotator."""
        study = self.study
        return min(study.item_count - self.answered, study.wanted - study.answered)


class Item(AboutUsages):
    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    position = models.BigIntegerField()
    free = models.SmallIntegerField()
    """How many more annotators may take it; below 0 after an answer that outlived its lease."""

    class Meta:
        indexes = [
            models.Index(
                fields=["study", "position"], condition=models.Q(free__gt=0), name="free_items"
            )
        ]


class Lease(models.Model):
    """An item that was offered to an annotator and is not answered yet."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="leases", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="leases")
    expires = models.DateTimeField(null=True, db_index=True)
    """None once the item is back in the queue. A late answer to it is still accepted."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolment", "item"], name="one_lease")]
