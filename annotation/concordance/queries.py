"""An annotator's concordance. Nothing here tells a usage's period or another person's answer."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.accounts.models import User
from lscd_site.annotation import evidence
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.kinds.senses import PROPOSE
from lscd_site.annotation.models import Enrolment, Judgment, Task
from lscd_site.annotation.work import gates
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.datasets.models import Project, Word
from lscd_site.datasets.spans import parse_spans, segments
from lscd_site.errors import Refusal

KEY_PREFIX = "many:"
"""Starts the key that the judgments of one step share."""
WINDOW = 120
"""Characters on each side of the target that a line shows, and that are sorted and compared."""


class Order(models.TextChoices):
    RIGHT = "right", gettext_lazy("Words that follow")
    LEFT = "left", gettext_lazy("Words before")


class Show(models.TextChoices):
    UNLABELLED = "unlabelled", gettext_lazy("Not yet labelled by me")
    LABELLED = "labelled", gettext_lazy("Labelled by me")
    ALL = "all", gettext_lazy("All")


@dataclass
class Line:
    item: int
    segments: list[str]
    """The odd ones are the target."""
    answer: Option | None

    @property
    def left(self) -> str:
        return self.segments[0][-WINDOW:] if len(self.segments) > 1 else ""

    @property
    def target(self) -> str:
        return "".join(self.segments[1:-1])

    @property
    def right(self) -> str:
        return self.segments[-1][:WINDOW]


def enrolment_for(project: Project, user: User, study_id: int) -> Enrolment:
    enrolment = enrolment_in(project, user, study_id)
    if enrolment.study.task != Task.SENSES or enrolment.participant:
        raise Http404
    return enrolment


@dataclass
class Concordance:
    enrolment: Enrolment
    word: Word

    def __post_init__(self) -> None:
        gates.require(self.enrolment)

    @cached_property
    def options(self) -> list[Option]:
        return [o for o in KINDS[Task.SENSES].options(self.word.pk) if o.label != PROPOSE]

    @cached_property
    def last_step(self) -> tuple[str, int] | None:
        """The key of the latest step that can be undone, and how many labels it would undo."""
        standing = Counter(row.key for row in evidence.newest(self._mine))
        steps = dict.fromkeys(row.key for row in self._mine if row.key.startswith(KEY_PREFIX))
        found = next((key for key in reversed(steps) if standing[key]), None)
        return (found.removeprefix(KEY_PREFIX), standing[found]) if found else None

    def lines(
        self,
        search: str = "",
        order: str = Order.RIGHT,
        show: str = Show.UNLABELLED,
        like: int | None = None,
    ) -> list[Line]:
        """With `like`, the lines that share the most telling words with that item come first."""
        everything = self._lines()
        wanted = _fold(search)
        lines = [
            line
            for line in everything
            if show in (Show.ALL, Show.LABELLED if line.answer else Show.UNLABELLED)
            and (not wanted or wanted in _fold("".join(line.segments)))
        ]
        # Ties go by the text too: any order of rows might follow the periods.
        if order == Order.LEFT:
            lines.sort(key=lambda line: (_words(line.left)[::-1], line.segments))
        else:
            lines.sort(key=lambda line: (_words(line.right), line.segments))
        if like is not None:
            likeness = _likeness(everything, like)
            lines.sort(key=lambda line: -likeness[line.item])
        return lines

    @cached_property
    def _mine(self) -> list[Any]:
        rows = Judgment.objects.filter(
            word=self.word, annotator=self.enrolment.annotator_id, item__study=self.enrolment.study
        )
        fields = (*evidence.LABEL_FIELDS, "item_id", "key")
        return list(rows.order_by("id").values_list(*fields, named=True))

    def _lines(self) -> list[Line]:
        """The items that the queue could give this annotator, or has given."""
        enrolment, study = self.enrolment, self.enrolment.study
        held = set(enrolment.leases.filter(item__word=self.word).values_list("item", flat=True))
        answers = {
            row.item_id: KINDS[Task.SENSES].describe(row, self.options)
            for row in evidence.current(self._mine)
            if row.item_id not in held
        }
        items = study.items.filter(
            word=self.word, owner=None, withdrawn=False, position__lte=study.last_position
        )
        free = Q(free__gt=0)
        if study.fixed:
            seat = 0 if enrolment.seat is None else 1 << enrolment.seat
            items, free = items.alias(seat=F("seats").bitand(seat)), free & Q(seat__gt=0)
        given = enrolment.leases.filter(item=OuterRef("pk"), expires__isnull=False)
        answered = Judgment.objects.filter(item=OuterRef("pk"), annotator=enrolment.annotator_id)
        rows = items.filter(free | Exists(given) | Exists(answered))
        return [
            Line(pk, segments(text, parse_spans(target)), answers.get(pk))
            for pk, text, target in rows.values_list("id", "usage__context", "usage__target")
        ]


def _likeness(lines: list[Line], item: int) -> dict[int, float]:
    """Shared words near the target, each weighted by how rare it is among the lines."""
    words = {line.item: {*_words(line.left), *_words(line.right)} for line in lines}
    if item not in words:
        raise Refusal(_("Item %s is not in this concordance.") % item)
    counts = Counter(word for near in words.values() for word in near & words[item])
    likeness = {
        other: math.fsum(math.log(len(lines) / counts[word]) for word in near & words[item])
        for other, near in words.items()
    }
    return likeness | {item: math.inf}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
