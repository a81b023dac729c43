"""What a question is about."""

from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models import Usage, Word


class Task(models.TextChoices):
    PAIRS = "pairs", _("Judge pairs of usages")
    SENSES = "senses", _("Label senses")
    RATINGS = "ratings", _("Rate how well senses fit")


class Subject(NamedTuple):
    task: str
    usage_id: int
    other_id: int | None


class AboutUsages(models.Model):
    """A row about one usage, or about a pair, which has the usage with the lower id first."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    usage = models.ForeignKey(Usage, models.RESTRICT, related_name="+")
    other = models.ForeignKey(Usage, models.RESTRICT, null=True, related_name="+")

    class Meta:
        abstract = True

    @property
    def usages(self) -> list[Usage]:
        return [self.usage, self.other] if self.other else [self.usage]
