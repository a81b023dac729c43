from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404
from django.utils import timezone

from lscd_site.accounts.models import User
from lscd_site.annotation import evidence
from lscd_site.annotation.adjudication.models import Act, OpenCase, Report, Rules
from lscd_site.annotation.evidence import subject_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.models import Decision, Subject
from lscd_site.datasets.models import Project, Usage, Word

SHOW = {
    "majority": Q(majority=True),
    "split": Q(majority=False, decided=False),
    "overtaken": Q(decided=True),
}


class Said(NamedTuple):
    """A judgment or a decision, as adjudicators may see it."""

    row: Any
    labels: list[int]
    text: str
    name: str | None
    """None for an annotator if the rules hide names."""

    @property
    def label(self) -> int:
        return self.labels[0]

    @property
    def also(self) -> list[int]:
        return self.labels[1:]


@dataclass
class Case:
    """A subject with all that an adjudicator needs to decide it."""

    subject: Subject
    usages: list[Usage]
    options: list[Option]
    answers: list[Said]
    """In the order of the options, which tells nothing about who gave them."""
    decisions: list[Said]
    """Newest first."""
    queued: OpenCase | None = None

    @property
    def word(self) -> Word:
        return self.usages[0].word

    @property
    def seen(self) -> int:
        return max((answer.row.pk for answer in self.answers), default=0)

    @property
    def standing(self) -> int:
        """The id of the decision that counts, or 0."""
        return self.decisions[0].row.pk if self.decisions else 0

    @property
    def overtaken(self) -> bool:
        return bool(self.decisions) and self.seen > self.decisions[0].row.seen


def queue(project: Project, *, show: str = "", **filters: Any) -> QuerySet[OpenCase]:
    """`filters` are `word`, `task` and `effect`; an empty one allows everything."""
    given = {name: value for name, value in filters.items() if value not in (None, "")}
    return OpenCase.objects.filter(SHOW.get(show, Q()), project=project, **given)


def following(waiting: QuerySet[OpenCase], subject: Subject) -> OpenCase | None:
    """The case after this one, or else the first, so that passing over a case leads on."""
    others = waiting.exclude(**subject._asdict())
    if here := waiting.filter(**subject._asdict()).first():
        later = Q(priority__lt=here.priority) | Q(priority=here.priority, pk__gt=here.pk)
        return others.filter(later).first() or others.first()
    return others.first()


def words_waiting(project: Project) -> list[tuple[int, str, int]]:
    """Each word's id and lemma, and how many cases it has."""
    count = OpenCase.objects.filter(word=OuterRef("pk")).values("word").annotate(n=Count("*"))
    words = project.words.annotate(waiting=Coalesce(Subquery(count.order_by().values("n")), 0))
    return list(words.values_list("id", "lemma", "waiting"))


def decided(project: Project) -> QuerySet[Decision]:
    return Decision.objects.filter(word__project=project, withdrawal=None).order_by("-id")


def case(project: Project, subject: Subject) -> Case:
    queued = queue(project).filter(**subject._asdict()).first()
    for found in cases(project, [queued or subject]):
        return found
    raise Http404


def cases(project: Project, rows: Iterable[Any]) -> list[Case]:
    """The cases of subjects, or of rows that name one. Those that nobody judged are left out."""
    subjects = {subject_of(row): row for row in rows}
    ids = {pk for subject in subjects for pk in subject[1:] if pk}
    usages = Usage.objects.filter(word__project=project).select_related("word").in_bulk(ids)
    answers, decisions = evidence.about(project, subjects)
    blind = Rules.of(project).blind
    options = cache(lambda task, word_id: [o for o in KINDS[task].options(word_id) if not o.asks])
    found = []
    for subject, row in subjects.items():
        if subject.usage_id not in usages or not (answers[subject] or decisions[subject]):
            continue
        shown = [usages[pk] for pk in subject[1:] if pk]
        choices = options(subject.task, shown[0].word_id)
        place = {option.label: n for n, option in enumerate(choices)}
        given = [_said(answer, choices, named=not blind) for answer in answers[subject]]
        given.sort(key=lambda said: [place.get(label, len(place)) for label in said.labels])
        made = [_said(decision, choices, named=True) for decision in decisions[subject]]
        queued = row if isinstance(row, OpenCase) else None
        found.append(Case(subject, shown, choices, given, made, queued))
    return found


def _said(row: Any, options: list[Option], *, named: bool) -> Said:
    kind = KINDS[row.task]
    labels = [kind.label(row), *kind.also(row)]
    return Said(
        row, labels, kind.describe(row, options).text, str(row.annotator) if named else None
    )


def flagged(project: Project) -> QuerySet[Usage]:
    """Usages that the importer doubts or an annotator reported, until they are settled."""
    doubted = Usage.objects.filter(word__project=project).exclude(flag="").values("pk")
    reported = Report.objects.filter(annotator__project=project, settled_by=None).order_by()
    either = doubted.union(reported.values("usage_id"))
    return _with_reports(Usage.objects.filter(pk__in=either, excluded=False))


def left_out(project: Project) -> QuerySet[Usage]:
    return _with_reports(Usage.objects.filter(word__project=project, excluded=True))


def usage(project: Project, pk: int) -> Usage:
    for found in _with_reports(Usage.objects.filter(word__project=project, pk=pk)):
        return found
    raise Http404


def _with_reports(usages: QuerySet[Usage]) -> QuerySet[Usage]:
    unsettled = Report.objects.filter(settled_by=None).select_related("annotator__user")
    return (
        usages.select_related("word")
        .prefetch_related(Prefetch("reports", unsettled))
        .order_by("id")
    )


def trail(project: Project) -> QuerySet[Act]:
    related = ("by__user", "usage__word", "undone_by", "undoes")
    return Act.objects.filter(project=project).select_related(*related)


def last_step(project: Project, user: User) -> Act | None:
    """What one key may undo: only something that the user will remember doing."""
    act = trail(project).filter(by__user=user).first()
    return (
        act if act and act.undoable and timezone.now() - act.created < timedelta(hours=1) else None
    )
