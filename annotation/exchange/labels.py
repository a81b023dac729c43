"""Stages an import's judgments and decisions."""

from collections import Counter
from functools import cache
from itertools import batched
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Max

from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.models import Decision, Judgment, Task
from lscd_site.annotation.models.judgments import Labelled
from lscd_site.datasets import bulk

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader

IDENTITY = ("task", "usage_id", "other_id", "value", "sense_id", "several", "annotator_id")
UNNAMED = "imported"
"""The annotator of labels that come without a name."""
SECOND = "Judgments that stand beside one that their annotator gave before, and do not replace it"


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
    several: str = ""


class LabelStage:
    """Files repeat a judgment on purpose, so only the copies beyond those stored are new."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._stored = cache(self._count_stored)
        self._judged = cache(self._stored_subjects)
        self._waiting: list[Label] = []
        self._decisions: list[tuple] = []
        self._senses_given: dict[int, int] = {}

    def add(self, label: Label) -> None:
        self._waiting.append(label)
        if len(self._waiting) >= bulk.ROWS_AT_ONCE:
            self._loader.flush()

    def flush(self) -> None:
        rows = []
        for label in self._waiting:
            try:
                if not (identity := self._identity(label)) or not self._is_new(label, identity):
                    continue
            except Problem as problem:
                self._loader.problems.add(label.where, problem)
                continue
            if label.decision:
                self._decisions.append((label.word, *identity, label.comment))
            else:
                details = (label.comment, label.round, bulk.as_json(label.extra or {}))
                rows.append((label.word, *identity, *details))
        self._waiting = []
        self._insert(Judgment, ("comment", "round", "extra"), rows)

    def stage_decisions(self) -> None:
        """Last, as they are taken to have seen every judgment."""
        seen = Judgment.with_staged.aggregate(id=Max("id", default=0))["id"]
        for rows in batched(self._decisions, bulk.ROWS_AT_ONCE, strict=False):
            self._insert(Decision, ("comment",), list(rows), seen=seen)

    def _is_new(self, label: Label, identity: tuple) -> bool:
        stored = self._stored(Decision if label.decision else Judgment, label.word)
        if stored and stored[key := hash(identity)]:
            stored[key] -= 1
            return False
        for sense in label.several.split(",") if label.several else filter(None, [label.sense]):
            self._loader.senses.check_in_use(label.word, int(sense))
        if stored and label.task != Task.SENSES and not label.decision:
            task, usage, other, _value, sense_id, _several, annotator = identity
            if hash((task, usage, other, sense_id, annotator)) in self._judged(label.word):
                self._loader.notes[SECOND] += 1
        return True

    def _identity(self, label: Label) -> tuple | None:
        if not (ids := self._loader.usages.ids_of(label.word, label.identifiers)):
            return None
        if len(label.round) > 200:
            raise Problem("the round is over 200 characters long")
        annotator = self._loader.annotators.get(label.annotator or UNNAMED)
        if label.task == Task.SENSES:
            key = hash((ids[0], annotator, label.decision))
            said = label.sense or hash((label.value, label.several))
            if key in self._senses_given:
                if self._senses_given[key] == said:
                    return None
                raise Problem("an earlier row gives this usage another sense by the same annotator")
            self._senses_given[key] = said
        other = ids[1] if len(ids) > 1 else None
        return label.task.value, ids[0], other, label.value, label.sense, label.several, annotator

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
        if word in self._loader.words.new:
            return Counter()
        stored = model.with_staged.filter(word=word, batch__published=True)
        return Counter(map(hash, stored.values_list(*IDENTITY)))

    def _stored_subjects(self, word: int) -> set[int]:
        """Who judged what before this import."""
        fields = ("task", "usage_id", "other_id", "sense_id", "annotator_id")
        return set(map(hash, Judgment.objects.filter(word=word).values_list(*fields)))
