"""Studies and their queue of work."""

import secrets
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.subjects import AboutUsages, Task
from lscd_site.datasets.models import Project, Sense, Word
from lscd_site.jobs.models import Job

MAIN_ROUND = 10**12
"""Positions up to here are the pilot's."""


def random_seed() -> int:
    return secrets.randbelow(10**6)


def _number(label: Any, least: int, most: int, **options: Any) -> Any:
    limits = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(label, validators=limits, **options)


def _optional(label: Any, least: int, most: int, help_text: Any) -> models.PositiveIntegerField:
    return _number(label, least, most, null=True, blank=True, help_text=help_text)


class Study(models.Model):
    class State(models.TextChoices):
        PREPARING = "preparing", _("Being prepared")
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(_("name"), max_length=200)
    task = models.CharField(max_length=10, choices=Task)
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="later")
    """The round before. Its items, and those of the rounds before it, are not drawn again."""
    round = models.PositiveSmallIntegerField(default=1)

    # What is drawn. These cannot change afterwards.
    words = models.ManyToManyField(Word, related_name="+")
    design = models.CharField(max_length=20)
    size = _optional("n", 1, 5_000_000, _("For each word."))
    seed = _number(
        _("seed"),
        0,
        2**31 - 1,
        default=random_seed,
        help_text=_("The same seed draws the same items in the same order."),
    )
    mixed = models.BooleanField(
        _("mix the words"),
        default=False,
        help_text=_("Otherwise annotators finish one word before the next, which is quicker."),
    )
    per_item = _number(_("annotators per item"), 1, 100, default=2)
    overlap = _number(
        _("overlap in percent"),
        0,
        100,
        default=100,
        help_text=_("This share of the items gets that many annotators, and the rest get one."),
    )
    fixed = models.BooleanField(
        _("give each annotator a fixed share"),
        default=False,
        help_text=_("Otherwise an item goes to whoever is ready for one."),
    )
    pilot = _optional(
        _("items in a pilot round"),
        1,
        1000,
        _("These are asked first. The rest wait until you have reviewed the answers."),
    )
    everyone = models.BooleanField(default=False)
    """Whether every member of the project may take part, or only those enrolled."""

    # What annotators meet.
    guidelines = models.TextField(
        _("guidelines"),
        blank=True,
        max_length=100_000,
        help_text=_("In Markdown. Leave empty for the standard guidelines of the task."),
    )
    warning = models.TextField(
        _("content warning"),
        blank=True,
        max_length=5000,
        help_text=_("Annotators must accept this before they see any text."),
    )
    consent = models.TextField(
        _("consent text"),
        blank=True,
        max_length=100_000,
        help_text=_("In Markdown. Annotators must agree to it, and again if you change it."),
    )
    terms = models.PositiveIntegerField(default=0)
    """The version of the warning and the consent text; 0 if there never was either."""
    pass_mark = _optional(
        _("pass mark of the tutorial, in percent"),
        0,
        100,
        _("Leave empty for no tutorial. With 0 it is practice that everyone passes."),
    )
    tries = _number(_("tries at the tutorial"), 1, 100, default=2)
    check_every = _optional(
        _("one attention check in this many items"),
        3,
        10_000,
        _("Nobody gets the same check twice."),
    )
    repeat_every = _optional(
        _("one repeat in this many items"),
        3,
        10_000,
        _("An item is asked again to see whether the annotator gives the same answer."),
    )
    quota = _optional(
        _("most items for one person"), 1, 1_000_000, _("Checks and repeats are included.")
    )

    # Entry for crowd workers, which is open while there is a completion code.
    crowd_key = models.CharField(max_length=64, default=secrets.token_urlsafe, unique=True)
    completion_code = models.SlugField(
        _("completion code"),
        blank=True,
        db_index=False,
        help_text=_("Copy it from Prolific. The study then gets a link for crowd workers."),
    )
    screening_code = models.SlugField(
        _("code for those who fail the tutorial"), blank=True, db_index=False
    )
    places = _number(
        _("most crowd workers"),
        1,
        100_000,
        default=500,
        help_text=_("The link lets nobody new in after this many, counting those who left."),
    )

    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    item_count = models.PositiveIntegerField(default=0)
    wanted = models.PositiveIntegerField(default=0)
    answered = models.PositiveIntegerField(default=0)
    """How many of the `wanted` answers are in."""
    last_position = models.BigIntegerField(default=0)
    """The end of the queue. During a pilot, the main round's items lie beyond it."""
    lap = models.PositiveIntegerField(default=0)
    """Raised to send every annotator's cursor back to the start."""
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.project.slug, self.pk])

    @property
    def piloting(self) -> bool:
        return bool(self.pilot) and self.last_position < MAIN_ROUND

    @property
    def inflation(self) -> float:
        """How many items an annotator is shown for each that counts."""
        return 1 / (1 - sum(1 / every for every in (self.check_every, self.repeat_every) if every))


class Enrolment(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="enrolments")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="enrolments")
    terms = models.PositiveIntegerField(default=0)
    """The version of the study's terms that the annotator agreed to."""
    passed = models.BooleanField(default=False)
    seat = models.PositiveSmallIntegerField(null=True)
    """With fixed shares, the annotator's bit in `Item.seats`."""
    share = models.PositiveIntegerField(default=0)
    """With fixed shares, how many items have that bit."""

    answered = models.PositiveIntegerField(default=0)
    probed = models.PositiveIntegerField(default=0)
    """How many of the answered items were checks and repeats."""
    timed = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    """The time spent on the `timed` answers, without breaks."""

    cursor = models.BigIntegerField(default=0)
    """The position of the last item offered. Nothing before it can still need this annotator."""
    lap = models.PositiveIntegerField(default=0)
    dealt = models.PositiveIntegerField(default=0)
    recent = models.JSONField(default=list)
    """The ids of the last items dealt, from which repeats are taken."""
    idle = models.BooleanField(default=False)
    """Whether the annotator's last turn found nothing to do."""

    participant = models.CharField(max_length=100, blank=True)
    """A crowd worker's id on the platform. It is never exported."""
    submission = models.CharField(max_length=100, blank=True)
    completed = models.DateTimeField(null=True)
    """When a crowd worker earned the completion code."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "annotator"], name="one_enrolment"),
            models.UniqueConstraint(
                fields=["study", "participant"],
                condition=~models.Q(participant=""),
                name="one_participant",
            ),
        ]

    def __str__(self) -> str:
        return self.participant or str(self.annotator)

    @property
    def remaining(self) -> int:
        """At most about this many items are left, with checks and repeats spread among them."""
        study, counted = self.study, self.answered - self.probed
        if self.completed or (self.idle, self.cursor, self.lap) == (
            1,
            study.last_position,
            study.lap,
        ):
            return 0
        mine = self.share if study.fixed else study.item_count
        if study.piloting:
            mine = min(mine, study.pilot or 0)
        left = max(min(mine - counted, study.wanted - study.answered), 0)
        left = left and max(left, round((counted + left) * study.inflation) - self.answered)
        return min(left, max(study.quota - self.answered, 0)) if study.quota else left


class Question(AboutUsages):
    sense = models.ForeignKey(Sense, models.RESTRICT, null=True, related_name="+")
    """The sense whose fit is rated, in that task."""

    class Meta:
        abstract = True

    @property
    def about(self) -> dict[str, Any]:
        """The fields that make another row ask the same."""
        names = ("word_id", "usage_id", "other_id", "sense_id")
        return {name: getattr(self, name) for name in names}


class Check(Question):
    """A question with a known answer. An annotator who is asked it gets an item of their own."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="checks")
    label = models.BigIntegerField()


class Item(Question):
    class Reason(models.TextChoices):
        RANDOM = "random"
        LISTED = "listed"
        CHECK = "check"
        REPEAT = "repeat"

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    reason = models.CharField(max_length=10, choices=Reason, default=Reason.RANDOM)
    """Why it was drawn."""
    position = models.BigIntegerField()
    needed = models.SmallIntegerField(default=0)
    """How many more answers it needs; below 0 if it has more than were asked for."""
    free = models.SmallIntegerField(default=0)
    """`needed`, less the annotators who hold it now."""
    seats = models.BigIntegerField(default=0)
    withdrawn = models.BooleanField(default=False)

    owner = models.ForeignKey(Enrolment, models.CASCADE, null=True, related_name="probes")
    """Whose check or repeat it is. Answers to such items do not count."""
    known = models.ForeignKey(Check, models.SET_NULL, null=True, related_name="+", db_index=False)
    original = models.BigIntegerField(null=True)
    """The id of the item that it repeats."""

    class Meta:
        indexes = [
            models.Index(
                fields=["study", "position"],
                condition=models.Q(free__gt=0, withdrawn=False),
                name="free_items",
            ),
            models.Index(
                fields=["known"], condition=models.Q(known__isnull=False), name="asked_checks"
            ),
        ]


class Lease(models.Model):
    """An item that was offered to an annotator, who has no standing answer to it."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="leases", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="leases")
    expires = models.DateTimeField(null=True, db_index=True)
    """None once the item is back in the queue. A late answer to it is still accepted."""
    offline = models.BooleanField(default=False)
    again = models.BooleanField(default=False)
    """Whether the annotator has an earlier answer to the item, which was set aside."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolment", "item"], name="one_lease")]
        indexes = [
            models.Index(
                fields=["enrolment"],
                condition=models.Q(expires__isnull=False, offline=False),
                name="hands",
            )
        ]
