"""Stages an import's judgments and decisions."""

from collections import Counter
from functools import cache
from itertools import batched
from typing import TYPE_CHECKING, NamedTuple

from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.exchange.usages import REFUSED
from lscd_site.annotation.models import Decision, Judgment, Task
from lscd_site.annotation.models.judgments import Labelled
from lscd_site.datasets import bulk

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader

IDENTITY = ("task", "usage_id", "other_id", "value", "sense_id", "annotator_id")
UNNAMED = "imported"
"""The annotator of labels that come without a name."""


class Label(NamedTuple):
    where: Where
    task: Task
    word: int
    identifiers: tuple[str, ...]
    annotator: str
    value: int = 1
    sense: int | None = None
    comment: str = ""
    round: str = ""
    extra: dict[str, str] | None = None
    decision: bool = False


class LabelStage:
    """Files repeat a judgment on purpose, so only the copies beyond those stored are new."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._stored = cache(self._count_stored)
        self._waiting: list[Label] = []
        self._decisions: list[tuple] = []
        self._senses_given: dict[int, int | None] = {}

    def add(self, label: Label) -> None:
        self._waiting.append(label)
        if len(self._waiting) >= bulk.ROWS_AT_ONCE:
            self._loader.flush()

    def flush(self) -> None:
        rows = []
        for label in self._waiting:
            try:
                identity = self._identity(label)
            except Problem as problem:
                self._loader.problems.add(label.where, problem)
                continue
            if not identity:
                continue
            stored = self._stored(Decision if label.decision else Judgment, label.word)
            if stored and stored[key := hash(identity)]:
                stored[key] -= 1
            elif label.decision:
                self._decisions.append((label.word, *identity, label.comment))
            else:
                details = (label.comment, label.round, bulk.as_json(label.extra or {}))
                rows.append((label.word, *identity, *details))
        self._waiting = []
        self._insert(Judgment, ("comment", "round", "extra"), rows)

    def stage_decisions(self, *, seen: int) -> None:
        for rows in batched(self._decisions, bulk.ROWS_AT_ONCE, strict=False):
            self._insert(Decision, ("comment",), list(rows), seen=seen)

    def _identity(self, label: Label) -> tuple | None:
        ids = sorted(self._loader.usages.id_of(label.word, name) for name in label.identifiers)
        if REFUSED in ids:
            return None
        if len(set(ids)) < len(ids):
            raise Problem("a usage is paired with itself")
        if len(label.round) > 200:
            raise Problem("the round is over 200 characters long")
        annotator = self._loader.annotators.get(label.annotator or UNNAMED, exact=True)
        if label.task == Task.SENSES:
            key = hash((ids[0], annotator, label.decision))
            if key in self._senses_given:
                if self._senses_given[key] == label.sense:
                    return None
                raise Problem("an earlier row gives this usage another sense by the same annotator")
            self._senses_given[key] = label.sense
        other = ids[1] if len(ids) > 1 else None
        return label.task.value, ids[0], other, label.value, label.sense, annotator

    def _insert(
        self, model: type[Labelled], details: tuple, rows: list[tuple], **shared: int
    ) -> None:
        if not rows:
            return
        loader = self._loader
        with loader.attempt.publishing():
            columns = ("word_id", *IDENTITY, *details)
            bulk.insert(model, columns, rows, batch=loader.batch.pk, **shared)
        loader.added[str(model._meta.verbose_name)] += len(rows)
        loader.changed_words.update(row[0] for row in rows)

    def _count_stored(self, model: type[Labelled], word: int) -> Counter[int]:
        return Counter(map(hash, model.objects.filter(word=word).values_list(*IDENTITY)))
