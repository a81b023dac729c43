"""Everything that was said about a word and still counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from lscd_core import graph
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Annotator, Decision, Judgment, Subject, Task
from lscd_site.annotation.models.judgments import TAKEN_BACK
from lscd_site.annotation.presence.models import Mark
from lscd_site.datasets.models import Project, Sense, Usage, Word

LABEL_FIELDS = ("id", "annotator_id", *Subject._fields, "value", "sense_id", "several")


@dataclass
class Evidence:
    word: Word
    usages: list[Any]
    """With `id`, `identifier` and `period_id`; by identifier, so that row order plays no part."""
    judgments: list[Any]
    """Oldest first; with LABEL_FIELDS, `item_id`, `round`, `comment` and `extra_json`."""
    decisions: dict[Subject, Any]
    """With LABEL_FIELDS, `seen` and `comment`."""
    marks: list[Any]
    """What was said directly about the presence of senses in periods."""
    senses: list[int]
    """The ids of the senses in use, in the inventory's order."""
    lapsed: list[Any]
    """The judgments that would count if a sense that they name were not retired."""
    reopened: frozenset[int]
    """Usages that lost a label with a retired sense, and that nobody has labelled since."""
    last_decision: int
    """The id of the newest decision that was read, whether it counts or not."""

    @cached_property
    def index(self) -> dict[int, int]:
        """The position in `usages` of each usage id."""
        return {usage.id: position for position, usage in enumerate(self.usages)}

    @cached_property
    def identifiers(self) -> dict[int, str]:
        return {usage.id: usage.identifier for usage in self.usages}

    @cached_property
    def by_subject(self) -> dict[Subject, list[Any]]:
        grouped = defaultdict(list)
        for judgment in self.judgments:
            grouped[subject_of(judgment)].append(judgment)
        return dict(grouped)

    def judgments_of(self, task: str) -> list[Any]:
        return [judgment for judgment in self.judgments if judgment.task == task]

    def decisions_of(self, task: str) -> list[Any]:
        return [decision for decision in self.decisions.values() if decision.task == task]

    @cached_property
    def graph(self) -> graph.Graph:
        """The usage graph over positions in `usages`; its annotators are annotator ids."""
        at, judgments = self.index, self.judgments_of(Task.PAIRS)
        return graph.build(
            len(self.usages),
            pairs=[(at[j.usage_id], at[j.other_id]) for j in judgments],
            annotators=[j.annotator_id for j in judgments],
            judgments=[j.value for j in judgments],
            decisions={
                (at[d.usage_id], at[d.other_id]): d.value for d in self.decisions_of(Task.PAIRS)
            },
        )


def load(project: Project, word: Word) -> Evidence:
    """Usages are read last, so that whatever is published meanwhile, no label lacks its usage."""
    judgments = newest(
        _judgments(project)
        .filter(word=word)
        .annotate(extra_json=Cast("extra", TextField()))
        .values_list(*LABEL_FIELDS, "item_id", "round", "comment", "extra_json", named=True)
    )
    decided = _decisions(project).filter(word=word)
    decisions = list(decided.values_list(*LABEL_FIELDS, "seen", "comment", named=True))
    standing = list({subject_of(decision): decision for decision in decisions}.values())
    marks = Mark.of_word(project, word)
    inventory = list(Sense.ever.filter(word=word).only("state", "successor", "seen"))
    fates = Fates.among(inventory)
    usages = Usage.objects.filter(word=word).values_list(
        "id", "identifier", "period_id", "excluded", named=True
    )
    if out := {usage.id for usage in usages if usage.excluded}:
        judgments, standing = (
            [row for row in rows if row.usage_id not in out and row.other_id not in out]
            for rows in (judgments, standing)
        )
    return Evidence(
        word,
        sorted((u for u in usages if not u.excluded), key=lambda usage: usage.identifier),
        fates.follow(judgments),
        {subject_of(decision): decision for decision in fates.follow(standing)},
        marks,
        [sense.pk for sense in inventory if sense.pk not in fates.ends],
        [judgment for judgment in judgments if fates.retired(judgment)] if fates.ends else [],
        fates.reopened(judgments, standing),
        decisions[-1].id if decisions else 0,
    )


def about(
    project: Project, subjects: Collection[Subject]
) -> tuple[dict[Subject, list[Judgment]], dict[Subject, list[Decision]]]:
    """The subjects' judgments, oldest first, and decisions, newest first, that count."""
    others = {subject.other_id for subject in subjects} - {None}
    near = Q(usage__in={s.usage_id for s in subjects}) & (Q(other__in=others) | Q(other=None))
    judgments = newest(_judgments(project).filter(near).select_related("annotator__user"))
    decisions = list(_decisions(project).filter(near).select_related("annotator__user"))
    fates = Fates.of([*judgments, *decisions])
    given = defaultdict(list)
    decided: dict[Subject, list[Decision]] = defaultdict(list)
    for judgment in fates.follow(judgments):
        given[subject_of(judgment)].append(judgment)
    for decision in decisions:
        # A decision that lapses does not bring back the ones that it replaced.
        subject = subject_of(decision)
        decided[subject] = (now := fates.follow([decision])) and now + decided[subject]
    return given, decided


def current(judgments: Iterable[Any]) -> list[Any]:
    """Of judgments given oldest first, those that count, in the terms of today's inventory."""
    latest = newest(judgments)
    return Fates.of(latest).follow(latest)


def newest(judgments: Iterable[Any]) -> list[Any]:
    """Of judgments given oldest first, those that were neither corrected nor taken back."""
    slots = {(j.annotator_id, j.task, KINDS[j.task].slot(j)): j for j in judgments}
    return sorted((j for j in slots.values() if j.value != TAKEN_BACK), key=lambda j: j.id)


def subject_of(row: Any) -> Subject:
    return Subject(row.task, row.usage_id, row.other_id)


def _judgments(project: Project) -> QuerySet[Judgment]:
    return Judgment.objects.filter(annotator__in=Annotator.counting(project)).order_by("id")


def _decisions(project: Project) -> QuerySet[Decision]:
    standing = Decision.objects.filter(withdrawal=None)
    return standing.filter(annotator__in=Annotator.admitted(project)).order_by("id")
