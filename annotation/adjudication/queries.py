from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404

from lscd_site.annotation.adjudication.models import OpenCase
from lscd_site.annotation.evidence import current, subject_of
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.models import Annotator, Decision, Judgment, Subject
from lscd_site.datasets.models import Project, Usage


@dataclass
class Case:
    """A subject with all that an adjudicator needs to decide it."""

    subject: Subject
    usages: list[Usage]
    options: list[Option]
    answers: list[tuple[Judgment, Option]]
    decisions: list[tuple[Decision, Option]]
    """Newest first."""

    @property
    def seen(self) -> int:
        return max((judgment.pk for judgment, _ in self.answers), default=0)

    @property
    def overtaken(self) -> bool:
        return bool(self.decisions) and self.seen > self.decisions[0][0].seen


def queue(project: Project) -> QuerySet[OpenCase]:
    return OpenCase.objects.filter(project=project)


def decided(project: Project) -> QuerySet[Decision]:
    return Decision.objects.filter(word__project=project).order_by("-id")


def case(project: Project, subject: Subject) -> Case:
    for found in cases(project, [subject]):
        return found
    raise Http404


def cases(project: Project, rows: Iterable[Any]) -> list[Case]:
    """The cases of subjects, or of rows that name one. Those that nobody judged are left out."""
    subjects = [subject_of(row) for row in rows]
    ids = {pk for subject in subjects for pk in subject[1:] if pk}
    usages = Usage.objects.filter(word__project=project).select_related("word").in_bulk(ids)
    about = {
        "usage__in": {subject.usage_id for subject in subjects},
        "annotator__in": Annotator.counting(project),
    }
    answers, decisions = defaultdict(list), defaultdict(list)
    judgments = Judgment.objects.filter(**about).select_related("annotator__user").order_by("id")
    others = {subject.other_id for subject in subjects}
    for judgment in current(judgments.filter(Q(other__in=others - {None}) | Q(other=None))):
        answers[subject_of(judgment)].append(judgment)
    for decision in decided(project).filter(**about).select_related("annotator__user"):
        decisions[subject_of(decision)].append(decision)

    options = cache(lambda task, word_id: KINDS[task].options(word_id))
    found = []
    for subject in subjects:
        if subject.usage_id not in usages or not (answers[subject] or decisions[subject]):
            continue
        shown = [usages[pk] for pk in subject[1:] if pk]
        kind, choices = KINDS[subject.task], options(subject.task, shown[0].word_id)
        given = [(row, kind.describe(row, choices)) for row in answers[subject]]
        made = [(row, kind.describe(row, choices)) for row in decisions[subject]]
        found.append(Case(subject, shown, choices, given, made))
    return found
