"""One word in one period, as an annotator or an adjudicator works on it."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Self

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from lscd_site.accounts.models import User
from lscd_site.annotation.presence import sheets
from lscd_site.annotation.presence.cells import Cell, cells_of
from lscd_site.annotation.presence.models import Mark, Sheet
from lscd_site.datasets.models import Period, Project, Sense, Usage, Word

MAX_SEARCH = 200
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]+)["“”]|(\S+))')


@dataclass
class Row:
    sense: Sense
    cell: Cell
    own: Any
    """The mark that is made at this desk, if there is one yet."""

    @property
    def proof(self) -> list[int]:
        return self.own.proof if self.own else []

    @property
    def found(self) -> list[int]:
        """The instances of every mark that can be seen from this desk."""
        return list(dict.fromkeys(u for mark in self.cell.everything for u in mark.proof))

    @property
    def present(self) -> bool | None:
        return self.own.present if self.own else None

    @property
    def seen(self) -> int:
        return max((mark.id for mark in self.cell.marks), default=0)


@dataclass
class Desk:
    project: Project
    user: User
    word: Word
    period: Period
    title: str
    sheet: Sheet | None = None
    """None for an adjudicator."""
    quorum: int = 1

    @classmethod
    def annotating(cls, project: Project, user: User, pk: int) -> Self:
        task = sheets.task_for(project, user)
        mine = Sheet.objects.filter(annotator__user=user, word__in=task.words.all())
        sheet = get_object_or_404(mine.select_related("word", "period"), pk=pk)
        title = sheets.title(task, sheet, mine.filter(word=sheet.word, pk__lte=pk).count())
        return cls(project, user, sheet.word, sheet.period, title, sheet, task.per_sheet)

    @classmethod
    def adjudicating(cls, project: Project, user: User, word: int, period: int) -> Self:
        found = get_object_or_404(project.periods, pk=period)
        return cls(project, user, get_object_or_404(project.words, pk=word), found, found.name)

    def rows(self) -> dict[int, Row]:
        """By sense. An annotator's rows hold nobody else's marks."""
        marks = Mark.current(self.project, [self.word], period=self.period)
        if sheet := self.sheet:
            marks = [m for m in marks if m.annotator_id == sheet.annotator_id and not m.decision]
        cells, rows = cells_of(marks), {}
        for sense in Sense.objects.filter(word=self.word):
            cell = cells[self.period.pk, sense.pk]
            own = next(iter(cell.marks), None) if self.sheet else cell.decision
            rows[sense.pk] = Row(sense, cell, own)
        return rows

    def senses(self) -> list[Row]:
        return list(self.rows().values())

    def usages(self, search: str = "") -> QuerySet[Usage]:
        """Those with every word or "quoted phrase" of the search, and with no -word of it."""
        usages = Usage.objects.filter(word=self.word, period=self.period, excluded=False)
        for minus, phrase, word in _TERM.findall(search):
            forms = {unicodedata.normalize(form, phrase or word) for form in ("NFC", "NFD")}
            # SQLite's LIKE ignores the case of ASCII letters only.
            pattern = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
            usages = (usages.exclude if minus else usages.filter)(context__iregex=pattern)
        return usages.order_by("identifier")
