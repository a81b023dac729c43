"""Everything that was said about a word and still counts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from lscd_core import graph
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Annotator, Decision, Judgment, Subject, Task
from lscd_site.datasets.models import Project, Usage, Word

LABEL_FIELDS = ("id", "task", "usage_id", "other_id", "value", "sense_id", "annotator_id")


@dataclass
class Evidence:
    word: Word
    usages: list[Any]
    """With `id`, `identifier` and `period_id`; by identifier, so that row order plays no part."""
    judgments: list[Any]
    """Oldest first; with LABEL_FIELDS, `item_id`, `round`, `comment` and `extra_json`."""
    decisions: dict[Subject, Any]
    """With LABEL_FIELDS, `seen` and `comment`."""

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
    counting = {"word": word, "annotator__in": Annotator.counting(project)}
    judgments = current(
        Judgment.objects.filter(**counting)
        .annotate(extra_json=Cast("extra", TextField()))
        .order_by("id")
        .values_list(*LABEL_FIELDS, "item_id", "round", "comment", "extra_json", named=True)
    )
    decided = Decision.objects.filter(**counting).order_by("id")
    decisions = {
        subject_of(decision): decision
        for decision in decided.values_list(*LABEL_FIELDS, "seen", "comment", named=True)
    }
    usages = Usage.objects.filter(word=word).values_list(
        "id", "identifier", "period_id", named=True
    )
    return Evidence(word, sorted(usages, key=lambda usage: usage.identifier), judgments, decisions)


def current(judgments: Iterable[Any]) -> list[Any]:
    """Of judgments given oldest first, those that no correction has superseded."""
    newest = {(j.annotator_id, j.task, KINDS[j.task].slot(j)): j for j in judgments}
    return sorted(newest.values(), key=lambda judgment: judgment.id)


def subject_of(row: Any) -> Subject:
    return Subject(row.task, row.usage_id, row.other_id)
