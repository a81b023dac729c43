"""Judgments and decisions. Both are append-only: a correction is a newer row."""

from typing import ClassVar, Self

from django.db import models

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.studies import Item
from lscd_site.annotation.models.subjects import AboutUsages, Task
from lscd_site.datasets.models import Sense, Staged
from lscd_site.datasets.models.staging import PublishedManager

MAX_COMMENT = 5000
TAKEN_BACK = -1
"""The `value` of a judgment that only says that its annotator's earlier one no longer counts."""


class Labelled(AboutUsages, Staged):
    """A label. The task's module in `kinds` says what `value` and `sense` mean."""

    task = models.CharField(max_length=10, choices=Task)
    value = models.SmallIntegerField()
    sense = models.ForeignKey(Sense, models.RESTRICT, null=True, related_name="+")
    several = models.TextField(blank=True)
    """The ids of a label's senses if it has more than one, in order and with commas between."""
    annotator = models.ForeignKey(Annotator, models.RESTRICT, related_name="+")
    comment = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class CountingManager[M: models.Model](PublishedManager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(counts=True)


class Judgment(Labelled):
    item = models.ForeignKey(Item, models.RESTRICT, null=True, related_name="judgments")
    """None if imported."""
    key = models.CharField(max_length=64, blank=True)
    """The client's idempotency key."""
    seconds = models.FloatField(null=True)
    """How long the item was on the annotator's screen."""
    round = models.CharField(max_length=200, blank=True)
    extra = models.JSONField(default=dict)
    counts = models.BooleanField(default=True)
    """False for answers to attention checks and repeats, and for a pilot that was set aside."""

    objects: ClassVar[CountingManager[Self]] = CountingManager()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()


class Decision(Labelled):
    """An adjudicator's label, which replaces the annotators'. The comment gives the reason."""

    seen = models.BigIntegerField()
    """The newest judgment that the adjudicator saw. A later one calls for another look."""
