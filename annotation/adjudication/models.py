"""The adjudicators' queue, its rules, and the append-only record of what they did."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Annotator, Decision, Task
from lscd_site.annotation.models.subjects import AboutUsages
from lscd_site.datasets.models import Project, Usage


class Rules(models.Model):
    """What counts as a disagreement. A project without a row has the defaults."""

    class Pairs(models.TextChoices):
        ANY = "any", _("Any difference")
        THRESHOLD = "threshold", _("Only answers on both sides of the same-sense threshold")
        TWO = "two", _("Only answers two or more points apart")

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    pairs = models.CharField(
        _("on the relatedness scale"), max_length=10, choices=Pairs, default=Pairs.ANY
    )
    undecided = models.BooleanField(
        _("“Cannot decide” beside another answer is a disagreement"), default=True
    )
    outvoted = models.BooleanField(
        _("It is still a disagreement when more than half gave one answer"), default=True
    )
    blind = models.BooleanField(_("Hide the annotators’ names from adjudicators"), default=False)

    @classmethod
    def of(cls, project: Project) -> Rules:
        return cls.objects.filter(project=project).first() or cls(project=project)


class Effect(models.IntegerChoices):
    """The most that choosing among the given answers can do to the word's gold."""

    CHANGE = 2, _("Can change the word’s result")
    SENSE = 1, _("Can change a usage’s sense")
    WEIGHT = 0, _("Small effect")


class OpenCase(AboutUsages):
    """A subject that waits for an adjudicator. Derived, like gold."""

    task = models.CharField(max_length=10, choices=Task)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    effect = models.SmallIntegerField(choices=Effect, default=Effect.WEIGHT)
    priority = models.FloatField()
    decided = models.BooleanField()
    """Whether there is a decision, made before the latest judgment came."""
    majority = models.BooleanField(default=False)
    """Whether it has no decision, and more than half of the annotators gave one answer."""

    class Meta:
        ordering = ["-priority", "id"]
        indexes = [models.Index(fields=["project", "-priority", "id"], name="cases")]


class Act(models.Model):
    """One line of the audit trail."""

    class Kind(models.TextChoices):
        DECIDE = "decide", _("Decided")
        ACCEPT = "accept", _("Accepted majorities")
        UNDO = "undo", _("Undid")
        SPAN = "span", _("Corrected a highlight")
        DISMISS = "dismiss", _("Kept a usage")
        EXCLUDE = "exclude", _("Left a usage out")
        RULES = "rules", _("Changed the rules")

    FIXES = (Kind.SPAN, Kind.DISMISS, Kind.EXCLUDE)

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    by = models.ForeignKey(Annotator, models.RESTRICT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    decisions = models.ManyToManyField(Decision, related_name="acts")
    count = models.PositiveIntegerField(default=0)
    """Of its decisions."""
    usage = models.ForeignKey(Usage, models.CASCADE, null=True, related_name="+")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    """The fields of the usage or of the rules, or a decision in words."""
    reason = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def rule_changes(self) -> list[tuple[object, object, object]]:
        """The name of each changed rule, with its old and new value in words."""
        words: dict[object, object] = {True: _("yes"), False: _("no"), **dict(Rules.Pairs.choices)}
        return [
            (field.verbose_name, words[self.before[field.name]], words[self.after[field.name]])
            for field in Rules._meta.fields
            if self.kind == self.Kind.RULES and field.name in self.after
        ]

    @property
    def undoable(self) -> bool:
        return self.kind not in (self.Kind.UNDO, self.Kind.RULES) and not hasattr(self, "undone_by")


class Withdrawal(models.Model):
    """An undone decision. The one before it, if any, counts again."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="withdrawal")
    act = models.ForeignKey(Act, models.CASCADE, related_name="+")


class Report(models.Model):
    """An annotator's flag on a usage."""

    class Reason(models.TextChoices):
        WORD = "word", _("It is another word")
        SPAN = "span", _("The wrong text is highlighted")
        JUNK = "junk", _("The text is unreadable")

    usage = models.ForeignKey(Usage, models.CASCADE, related_name="reports")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    reason = models.CharField(max_length=10, choices=Reason)
    comment = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    settled_by = models.ForeignKey(Act, models.SET_NULL, null=True, related_name="reports")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["annotator", "key"], name="one_report")]
