from django.db import models
from django.utils.translation import gettext_lazy as _

from lscd_site.datasets.models.staging import Staged
from lscd_site.datasets.models.usages import Word


class Sense(Staged):
    word = models.ForeignKey(Word, models.CASCADE, related_name="senses")
    key = models.CharField(_("sense"), max_length=200)
    """The label that stands for the sense in files."""
    gloss = models.TextField(_("gloss"), blank=True)
    position = models.PositiveIntegerField(default=0)
    extra = models.JSONField(default=dict)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["word", "key"], name="one_sense")]

    def __str__(self) -> str:
        return f"{self.key}: {self.gloss}" if self.gloss else self.key
