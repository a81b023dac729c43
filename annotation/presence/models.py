from collections import Counter
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.presence.following import Said, follow
from lscd_site.datasets.models import Period, Project, Sense, Staged, Usage, Word

MAX_PER_SHEET = 10


class PresenceTask(models.Model):
    """A project's presence annotation: each of its words, in every period that has usages."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    words = models.ManyToManyField(Word, related_name="+")
    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")
    """Empty for every member with the role of annotator."""
    per_sheet = models.PositiveSmallIntegerField(
        _("annotators for each word and period"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_PER_SHEET)],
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
    needed = models.PositiveSmallIntegerField(null=True)
    """How many instances attested a sense when it was marked. None if it came in a file."""
    among = models.PositiveIntegerField(null=True)
    """How many usages there were to read when it was marked. None if it came in a file."""
    covers = models.JSONField(default=list)
    """The senses that had been merged into this one when it was marked."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["sense", "period"], name="marks_of_cell")]

    @classmethod
    def current(cls, project: Project, words: Any, **filters: Any) -> list[Said]:
        """The marks on these words that count, oldest first."""
        counting = cls.objects.filter(
            Q(annotator__in=Annotator.counting(project))
            | Q(annotator__in=Annotator.admitted(project), decision=True)
        )
        newer = counting.filter(
            Q(decision=True) | Q(annotator=OuterRef("annotator")),
            **{field: OuterRef(field) for field in ("sense", "period", "decision")},
            id__gt=OuterRef("id"),
        )
        rows = (
            counting.filter(~Exists(newer), word__in=words, **filters)
            .annotate(annotator_name=Coalesce("annotator__user__username", "annotator__name"))
            .order_by("id")
        )
        if not (marks := [Said(*row) for row in rows.values_list(*Said._fields[:-1])]):
            return []
        usages = Usage.objects.filter(word__in=words, **filters)
        left_out = set(usages.filter(excluded=True).values_list("id", flat=True))
        counted = (
            usages.filter(excluded=False).values_list("word", "period").annotate(n=Count("id"))
        )
        sizes = Counter({(word, period): n for word, period, n in counted})
        return follow(marks, sense_ends(words), left_out, sizes, project.min_instances)

    @classmethod
    def of_word(cls, project: Project, word: Word | int) -> list[Said]:
        marked = cls.with_staged.filter(word=word).exists()  # Far cheaper than `current`.
        return cls.current(project, [word]) if marked else []


def sense_ends(words: Any) -> dict[int, int | None]:
    """The words' senses that are out of use, each with the one in use that it was merged into."""
    edited = Sense.ever.filter(word__in=words).exclude(state=Sense.State.IN_USE).values("word")
    fates = Fates.among(Sense.ever.filter(word__in=edited).only("state", "successor"))
    return {s: e.pk if e.state == Sense.State.IN_USE else None for s, e in fates.ends.items()}


def merged_into(sense: int, ends: dict[int, int | None]) -> list[int]:
    return sorted(part for part, end in ends.items() if end == sense)
