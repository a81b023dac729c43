from typing import ClassVar, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models.staging import PublishedManager, Staged
from lscd_site.datasets.models.usages import Word

PROPOSAL = "(proposal)"
"""Starts the key of a sense until an adjudicator accepts it."""


class InUseManager[M: models.Model](PublishedManager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(state=Sense.State.IN_USE)


class Sense(Staged):
    """A sense is never deleted, because labels name it. `objects` has only those in use."""

    class State(models.TextChoices):
        IN_USE = "in_use", _("In use")
        PROPOSED = "proposed", _("Proposed")
        MERGED = "merged", _("Merged")
        RETIRED = "retired", _("Retired")

    word = models.ForeignKey(Word, models.CASCADE, related_name="senses")
    key = models.CharField(_("sense"), max_length=200)
    """The label that stands for the sense in files."""
    gloss = models.TextField(_("gloss"), blank=True)
    examples = models.TextField(_("examples"), blank=True)
    """One to a line."""
    register = models.CharField(_("register"), max_length=200, blank=True)
    """`standard` or `slang`, or whatever else a file brought."""
    category = models.CharField(_("category"), max_length=200, blank=True)
    """`name` or `collocation`, or whatever else a file brought."""
    sources = models.TextField(_("sources"), blank=True)
    """Such as `dictionary: OED (1990); corpus: COHA`."""
    position = models.PositiveIntegerField(default=0)
    extra = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.IN_USE)
    successor = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    """The sense that it was merged into, which may have been merged or retired since."""
    seen = models.BigIntegerField(default=0)
    """The newest judgment when it was retired. Later ones label its usages afresh."""

    objects: ClassVar[InUseManager[Self]] = InUseManager()
    ever = PublishedManager()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["word", "key"], name="one_sense")]

    def __str__(self) -> str:
        return f"{self.key}: {self.gloss}" if self.gloss else self.key

    @property
    def is_proposal(self) -> bool:
        """Whether an annotator proposed it and it was never accepted."""
        return self.key.startswith(PROPOSAL)
