"""What readers hand their rows to. Rows that the project has already are not added again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from lscd_site.annotation.exchange.labels import LabelStage
from lscd_site.annotation.exchange.names import Names
from lscd_site.annotation.exchange.periods import Periods
from lscd_site.annotation.exchange.problems import Problem, Problems, TableProblem
from lscd_site.annotation.exchange.readers import Row
from lscd_site.annotation.exchange.senses import SenseStage
from lscd_site.annotation.exchange.usages import UsageStage
from lscd_site.annotation.models import Annotator
from lscd_site.datasets.models import Batch, Project, Staged, Word, touch
from lscd_site.jobs.runner import Attempt

MAX_WORDS, MAX_ANNOTATORS = 20_000, 50_000


class Loader:
    def __init__(
        self, attempt: Attempt, project: Project, batch: Batch, files: set[PurePosixPath]
    ) -> None:
        self.attempt, self.project, self.batch = attempt, project, batch
        self.files = files
        self.problems = Problems()
        self.words = Names(Word, "lemma", self.create, MAX_WORDS, project=project)
        self.annotators = Names(Annotator, "name", self.create, MAX_ANNOTATORS, project=project)
        self.periods = Periods(project, self.create)
        self.senses = SenseStage(self)
        self.usages = UsageStage(self)
        self.labels = LabelStage(self)
        self.folders: dict[PurePosixPath, set[int]] = defaultdict(set)
        """The words whose uses each folder held."""
        self.added: Counter[str] = Counter()
        self.notes: Counter[str] = Counter()
        self.remarks: list[str] = []
        self.changed_words: set[int] = set()
        self.when_publishing: list[Callable[[], object]] = []
        """Small writes that cannot be staged. They run in the last transaction."""
        self.rows_read = 0
        self.position = 0, 0
        """How many tables are read, of how many."""
        self._parts: dict[Callable, Any] = {}

    def create[M: Staged](self, model: type[M], **fields: Any) -> M:
        with self.attempt.publishing():
            return model.with_staged.create(batch=self.batch.pk, **fields)

    def part[P](self, kind: Callable[[Loader], P]) -> P:
        """A format's own state, made on first use. Its `finish()` runs once all tables are read."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return self._parts[kind]

    def each(self, rows: Iterable[Row], read: Callable[[Row], None]) -> None:
        for row in rows:
            self.rows_read += 1
            if self.rows_read % 1000 == 1:
                self.attempt.progress(f"Reading {row.where}", *self.position)
            try:
                read(row)
            except TableProblem:
                raise
            except Problem as problem:
                self.problems.add(row.where, problem)

    def known_word(self, lemma: str) -> int:
        if word := self.words.find(lemma):
            return word
        raise Problem(f"the word “{lemma}” has no usages, in this import or in the project")

    def describe_sense(
        self, word: int, key: str, gloss: str, extra: dict[str, str], **fields: str
    ) -> None:
        self.senses.describe(word, key, gloss, extra, **fields)

    def flush(self) -> None:
        self.usages.flush()
        self.labels.flush()

    def finish(self) -> None:
        """Stage what had to wait for the last table. After this, all problems are known."""
        self.flush()
        for part in list(self._parts.values()):
            if hasattr(part, "finish"):
                part.finish()
        self.flush()

    def publish(self, *, rehearse: bool = False) -> list[str]:
        """Make everything visible at once, and say what was added. A rehearsal only says it."""
        self.labels.stage_decisions()
        self.remarks += [*self.words.settle(), *self.periods.settle(), *self.annotators.settle()]
        self.added["word"] = len(self.words.new)
        self.senses.settle()
        with self.attempt.publishing():
            self.batch.delete()
            for write in self.when_publishing:
                write()
            words = self.project.words.all()
            touch(words if self.periods.new else words.filter(pk__in=self.changed_words))
            if self.periods.new:
                self.remarks.append(self.periods.order())
            if rehearse:
                transaction.set_rollback(True)
        counts = ", ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in self.added.items() if n)
        verb = "This would add" if rehearse else "Added"
        first = f"{verb} {counts}." if counts else "Nothing new: the project has it all."
        return [first, *self.remarks, *(f"{note}: {n:,}." for note, n in self.notes.items())]
