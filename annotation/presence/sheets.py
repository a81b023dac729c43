"""Who annotates which word in which period."""

from collections import Counter
from datetime import timedelta
from functools import cached_property
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.models import Annotator
from lscd_site.annotation.presence.models import Mark, PresenceTask, Sheet
from lscd_site.datasets.models import Membership, Project, Role, Sense, Usage
from lscd_site.errors import Refusal

HELD_FOR = timedelta(days=3)
"""An unfinished sheet that rests for longer is offered to others. Its marks are still taken."""


def tasks_of(user: User) -> QuerySet[PresenceTask]:
    """The open tasks in which the user may take part. Crowd workers have only their study."""
    if not user.has_usable_password():
        return PresenceTask.objects.none()
    member = Membership.objects.filter(project=OuterRef("project"), user=user)
    named = PresenceTask.people.through.objects.filter(presencetask=OuterRef("pk"))
    stopped = Annotator.objects.filter(Q(paused=True) | Q(left_out=True), user=user)
    return (
        PresenceTask.objects.exclude(project__in=stopped.values("project"))
        .filter(
            Exists(named.filter(user=user)) & (Q() if user.is_superuser else Exists(member))
            | ~Exists(named) & Exists(member.filter(role=Role.ANNOTATOR)),
            open=True,
        )
        .select_related("project")
    )


def task_for(project: Project, user: User) -> PresenceTask:
    return get_object_or_404(tasks_of(user), project=project)


class Board:
    """A task's sheets. One is finished while every sense in use has its annotator's answer."""

    def __init__(self, task: PresenceTask) -> None:
        self.task = task

    @cached_property
    def wanted(self) -> set[tuple[int, int]]:
        """The words and periods that have usages to read and senses to look for."""
        words = self.task.words.filter(Exists(Sense.objects.filter(word=OuterRef("pk"))))
        usages = Usage.objects.filter(word__in=words, excluded=False).exclude(period=None)
        return set(usages.values_list("word_id", "period_id").distinct())

    @cached_property
    def sheets(self) -> list[Any]:
        words = self.task.words.all()
        senses = Counter(Sense.objects.filter(word__in=words).values_list("word_id", flat=True))
        answered = Counter(
            (mark.word_id, mark.period_id, mark.annotator_id)
            for mark in Mark.current(self.task.project, words)
            if not mark.decision and mark.present is not None
        )
        found = Sheet.objects.filter(word__in=words).order_by("id")
        sheets: list[Any] = list(found.select_related("word", "period", "annotator__user"))
        for sheet in sheets:
            given = answered[sheet.word_id, sheet.period_id, sheet.annotator_id]
            sheet.finished = given >= senses[sheet.word_id]
        return sheets

    @cached_property
    def held(self) -> Counter[tuple[int, int]]:
        since = timezone.now() - HELD_FOR
        return Counter(
            (sheet.word_id, sheet.period_id)
            for sheet in self.sheets
            if sheet.finished or (sheet.active > since and _at_work(sheet.annotator))
        )

    def progress(self) -> dict[str, int]:
        done = Counter((sheet.word_id, sheet.period_id) for sheet in self.sheets if sheet.finished)
        return {
            "finished": sum(min(done[place], self.task.per_sheet) for place in self.wanted),
            "wanted": len(self.wanted) * self.task.per_sheet,
        }

    def of(self, user: User) -> list[Any]:
        """The user's sheets, each with the `title` under which they know its period."""
        mine = [sheet for sheet in self.sheets if sheet.annotator.user_id == user.pk]
        taken: Counter[int] = Counter()
        for sheet in mine:
            taken[sheet.word_id] += 1
            sheet.title = title(self.task, sheet, taken[sheet.word_id])
        return mine

    def free(self, user: User) -> list[tuple[int, int]]:
        """What the user can take next: word by word, with the periods in no telling order."""
        mine = {(sheet.word_id, sheet.period_id) for sheet in self.of(user)}
        places = (p for p in self.wanted - mine if self.held[p] < self.task.per_sheet)
        begun = {word for word, _period in mine}
        return sorted(places, key=lambda p: (p[0] not in begun, p[0], Random(f"{p}").random()))

    def work(self, user: User) -> dict[str, Any]:
        mine, progress = self.of(user), self.progress()
        done = sum(sheet.finished for sheet in mine)
        return {
            "project": self.task.project,
            "sheets": mine,
            "done": done,
            "left": len(mine) - done + len(self.free(user)),
            "complete": progress["finished"] == progress["wanted"],
        }


def _at_work(annotator: Annotator) -> bool:
    return bool(annotator.user_id) and not annotator.paused and not annotator.left_out


def title(task: PresenceTask, sheet: Sheet, number: int) -> str:
    return sheet.period.name if task.show_periods else _("set %d") % number


@transaction.atomic
def take(task: PresenceTask, user: User) -> Sheet:
    """The user's first unfinished sheet, or else a new one."""
    board = Board(PresenceTask.objects.select_for_update().get(pk=task.pk))
    if sheet := next((sheet for sheet in board.of(user) if not sheet.finished), None):
        return sheet
    if not (free := board.free(user)):
        raise Refusal(_("There is nothing more for you to mark now."))
    word, period = free[0]
    annotator = annotator_for(task.project, user)
    return Sheet.objects.create(word_id=word, period_id=period, annotator=annotator)
