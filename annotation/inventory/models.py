from typing import Any, cast

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.studies import Study
from lscd_site.datasets.models import Sense, Word

REGISTERS = {"standard": _("Standard"), "slang": _("Slang")}
CATEGORIES = {"name": _("Name"), "collocation": _("Fixed collocation")}


class Action(models.TextChoices):
    ADD = "add", _("Added")
    EDIT = "edit", _("Edited")
    MERGE = "merge", _("Merged")
    SPLIT = "split", _("Split")
    RETIRE = "retire", _("Retired")
    RESTORE = "restore", _("Restored")
    ACCEPT = "accept", _("Proposal accepted")
    MAP = "map", _("Proposal mapped")
    REJECT = "reject", _("Proposal rejected")


class SenseEdit(models.Model):
    """One step in the history of a word's inventory."""

    word = models.ForeignKey(Word, models.CASCADE, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    before = models.JSONField(default=list)
    """The senses concerned as they were, each with its `id` and its text fields."""
    after = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    labels = models.PositiveIntegerField(default=0)
    """How many labels, decisions and ratings followed or lapsed."""
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="+")
    """The study that was opened for usages that no open study could ask about again."""
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def differences(self) -> list[tuple[Any, str, str]]:
        """For the edit of one sense: the title, old text and new text of each changed field."""
        (before,), (after,) = self.before, self.after
        changed = [Sense._meta.get_field(name) for name in before if before[name] != after[name]]
        return [(f.verbose_name, before[f.name], after[f.name]) for f in cast(list[Any], changed)]
