from django.db import models
from django.dispatch import Signal
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models.projects import Project
from lscd_site.datasets.models.staging import Staged
from lscd_site.datasets.spans import Span, parse_spans, segments


class Period(Staged):
    project = models.ForeignKey(Project, models.CASCADE, related_name="periods")
    name = models.CharField(max_length=200)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_period")]

    def __str__(self) -> str:
        return self.name


class Word(Staged):
    project = models.ForeignKey(Project, models.CASCADE, related_name="words")
    lemma = models.CharField(max_length=200)
    revision = models.BigIntegerField(default=1)
    """Raised by `touch` whenever anything changes that the word's gold depends on."""

    class Meta:
        ordering = ["lemma"]
        constraints = [models.UniqueConstraint(fields=["project", "lemma"], name="one_word")]

    def __str__(self) -> str:
        return self.lemma

    def get_absolute_url(self) -> str:
        return reverse("word", args=[self.project.slug, self.pk])


def touch(words: models.QuerySet[Word]) -> None:
    """Mark the words' gold as stale. Call it in the transaction that changes their evidence."""
    words.update(revision=models.F("revision") + 1)


class Flag(models.TextChoices):
    NOT_FOUND = "not_found", _("The word was not found in the text")
    SPAN = "span", _("The marked target does not look like the word")


exclusion_changed = Signal()
"""Sent with `usage`, inside the transaction that leaves it out or lets it back in."""


class Usage(Staged):
    word = models.ForeignKey(Word, models.CASCADE, related_name="usages", db_index=False)
    period = models.ForeignKey(Period, models.RESTRICT, null=True, related_name="usages")
    identifier = models.CharField(max_length=500)
    context = models.TextField()
    target = models.CharField(max_length=200, blank=True)
    """The target's spans in code points, end exclusive: `17:25` or `17:20,31:33`."""
    sentence = models.CharField(max_length=200, blank=True)
    pos = models.TextField(blank=True)
    date = models.TextField(blank=True)
    description = models.TextField(blank=True)
    extra = models.JSONField(default=dict)
    """The other columns of the file that it came from."""
    flag = models.CharField(max_length=20, choices=Flag, blank=True)
    """The importer's doubt about the target, until an adjudicator has looked at it."""
    excluded = models.BooleanField(default=False)
    """Left out of gold and of the queues by an adjudicator. Its judgments are kept."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word", "identifier"], name="one_usage")]
        indexes = [
            models.Index(fields=["word"], condition=~models.Q(flag=""), name="flagged_usages"),
            models.Index(
                fields=["word"], condition=models.Q(excluded=True), name="excluded_usages"
            ),
        ]

    @property
    def spans(self) -> list[Span]:
        return parse_spans(self.target)

    @property
    def segments(self) -> list[str]:
        return segments(self.context, self.spans)
