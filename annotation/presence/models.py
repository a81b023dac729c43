from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.datasets.models import Period, Project, Sense, Staged, Word

MARK_FIELDS = (
    *("id", "word_id", "period_id", "sense_id", "annotator_id"),
    *("present", "proof", "comment", "decision", "seen", "quorum"),
)


class PresenceTask(models.Model):
    """A project's presence annotation: each of its words, in every period that has usages."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    words = models.ManyToManyField(Word, related_name="+")
    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    """Empty for every member with the role of annotator."""
    per_sheet = models.PositiveSmallIntegerField(
        _("annotators for each word and period"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(10)],
    )
    show_periods = models.BooleanField(_("tell annotators the period"), default=False)
    open = models.BooleanField(_("open for annotation"), default=True)


class Sheet(models.Model):
    """A word and period that an annotator has taken."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+", db_index=False)
    period = models.ForeignKey(Period, models.CASCADE, related_name="+")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    active = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["word", "period", "annotator"], name="one_sheet")
        ]


class Mark(Staged):
    """Whether a period has a sense. Append-only: a correction is a newer row."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    period = models.ForeignKey(Period, models.RESTRICT, related_name="+")
    sense = models.ForeignKey(Sense, models.RESTRICT, related_name="+", db_index=False)
    annotator = models.ForeignKey(Annotator, models.RESTRICT, related_name="+")
    present = models.BooleanField(null=True)
    """None while instances are still being collected."""
    proof = models.JSONField(default=list)
    """The ids of the usages that were found to have the sense."""
    comment = models.TextField(blank=True)
    decision = models.BooleanField(default=False)
    """An adjudicator's mark, which replaces the annotators' and any earlier decision."""
    seen = models.BigIntegerField(default=0)
    """The newest mark that the adjudicator saw. A later one calls for another look."""
    quorum = models.PositiveSmallIntegerField(default=1)
    """How many annotators must agree before their marks are gold."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["sense", "period"], name="marks_of_cell")]

    @classmethod
    def current(cls, project: Project) -> models.QuerySet[Self]:
        """The marks that count and that no newer row has superseded, oldest first."""
        counting = cls.objects.filter(annotator__in=Annotator.counting(project))
        newer = counting.filter(
            Q(decision=True) | Q(annotator=OuterRef("annotator")),
            **{field: OuterRef(field) for field in ("sense", "period", "decision")},
            id__gt=OuterRef("id"),
        )
        return counting.exclude(Exists(newer)).order_by("id")

    @classmethod
    def of_word(cls, project: Project, word: Word) -> list[Any]:
        return list(cls.current(project).filter(word=word).values_list(*MARK_FIELDS, named=True))
