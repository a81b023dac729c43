"""Stages what the readers find. Rows that the project has already are not added again."""

from collections import Counter
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from django.db.models import Max

from lscd_site.annotation.exchange.labels import LabelStage
from lscd_site.annotation.exchange.names import Names
from lscd_site.annotation.exchange.problems import Problem, Problems
from lscd_site.annotation.exchange.usages import UsageStage
from lscd_site.annotation.models import Annotator, ImportedClusters, Judgment
from lscd_site.datasets.models import Batch, Period, Project, Sense, Staged, Word, touch
from lscd_site.datasets.ordering import chronological, natural
from lscd_site.jobs.runner import Attempt

MAX_WORDS, MAX_PERIODS, MAX_SENSES, MAX_ANNOTATORS = 20_000, 100, 500, 50_000


class Loader:
    def __init__(
        self, attempt: Attempt, project: Project, batch: Batch, files: set[PurePosixPath]
    ) -> None:
        self.attempt, self.project, self.batch = attempt, project, batch
        self.files = files
        self.problems = Problems()
        self.words = Names(Word, "lemma", self.create, MAX_WORDS, project=project)
        self.periods = Names(Period, "name", self.create, MAX_PERIODS, project=project)
        self.annotators = Names(Annotator, "name", self.create, MAX_ANNOTATORS, project=project)
        self.senses = cache(self._senses)
        self.usages = UsageStage(self)
        self.labels = LabelStage(self)
        self.folders: dict[str, int] = {}
        """The word whose uses each folder held."""
        self.period_order: dict[int, int] = {}
        """The periods' positions, where a file states them."""
        self.added: Counter[str] = Counter()
        self.notes: Counter[str] = Counter()
        self.changed_words: set[int] = set()
        self._sense_names: list[Names] = []
        self._glosses: dict[int, tuple[str, dict[str, str]]] = {}
        self._clusters: dict[int, dict[int, int]] = {}

    def create[M: Staged](self, model: type[M], **fields: Any) -> M:
        with self.attempt.publishing():
            return model.with_staged.create(batch=self.batch.pk, **fields)

    def known_word(self, lemma: str) -> int:
        if word := self.words.find(lemma):
            return word
        raise Problem(f"the word “{lemma}” has no usages, in this import or in the project")

    def describe_sense(self, word: int, key: str, gloss: str, extra: dict[str, str]) -> None:
        sense = self.senses(word).get(key)
        if self._glosses.setdefault(sense, (gloss, extra))[0] != gloss:
            raise Problem(f"the sense “{key}” has another gloss in an earlier row")

    def cluster(self, word: int, identifier: str, cluster: int) -> None:
        usage = self.usages.id_of(word, identifier)
        if usage and self._clusters.setdefault(word, {}).setdefault(usage, cluster) != cluster:
            raise Problem(f"the usage “{identifier}” has another cluster in an earlier row")

    def flush(self) -> None:
        self.usages.flush()
        self.labels.flush()

    def publish(self) -> list[str]:
        """Make everything visible at once, and say what was added."""
        self.flush()
        self._stage_clusters()
        self.problems.refuse_if_any()
        newest = Judgment.with_staged.aggregate(id=Max("id", default=0))["id"]
        self.labels.stage_decisions(seen=newest)
        spellings = [
            note
            for names in (self.words, self.periods, *self._sense_names)
            for note in names.settle()
        ]
        senses = self._order_and_describe_senses()
        with self.attempt.publishing():
            self.batch.delete()
            Sense.objects.bulk_update(senses, ["gloss", "extra"])
            words = self.project.words.all()
            touch(words if self.periods.new else words.filter(pk__in=self.changed_words))
            if self.periods.new:
                spellings.append(self._order_periods())
        self.added["word"], self.added["sense"] = (
            len(self.words.new),
            sum(len(names.new) for names in self._sense_names),
        )
        self.added["sense description"] = len(senses)
        counts = [f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in self.added.items() if n]
        first = f"Added {', '.join(counts)}." if counts else "Nothing new: the project has it all."
        return [first, *spellings, *(f"{note}: {n:,}." for note, n in self.notes.items())]

    def _senses(self, word: int) -> Names:
        self._sense_names.append(Names(Sense, "key", self.create, MAX_SENSES, word_id=word))
        return self._sense_names[-1]

    def _stage_clusters(self) -> None:
        for word, found in self._clusters.items():
            # Clusters are numbered from 0 in their order, whatever numbers the file used.
            numbers = {old: new for new, old in enumerate(sorted(set(found.values()) - {-1}))}
            labels = {usage: numbers.get(old, -1) for usage, old in found.items()}
            stored = ImportedClusters.objects.filter(word=word).values_list("labels", flat=True)
            if labels not in map(dict, stored):
                self.create(ImportedClusters, word_id=word, labels=list(labels.items()))
                self.added["clustering"] += 1
                self.changed_words.add(word)
                if len(labels) < len(self.usages.known(word)):
                    self.notes["Clusterings that leave usages out, and so are not used"] += 1

    def _order_and_describe_senses(self) -> list[Sense]:
        """Finish the new senses, and return the stored ones that get a gloss at last."""
        described = []
        for names in filter(lambda names: names.ids, self._sense_names):
            senses = list(Sense.with_staged.filter(pk__in=names.ids.values()))
            new = sorted((s for s in senses if s.pk in names.new), key=lambda s: natural(s.key))
            for position, sense in enumerate(new, 1 + max(sense.position for sense in senses)):
                sense.position = position
                sense.gloss, sense.extra = self._glosses.get(sense.pk, ("", {}))
            Sense.with_staged.bulk_update(new, ["position", "gloss", "extra"])
            for sense in senses:
                gloss, extra = self._glosses.get(sense.pk, ("", {}))
                if gloss and not sense.gloss:
                    sense.gloss, sense.extra = gloss, extra
                    described.append(sense)
                elif gloss and gloss.split() != sense.gloss.split():
                    self.notes["Senses that kept their stored gloss, not the file’s"] += 1
        return described

    def _order_periods(self) -> str:
        """New periods go where their names suggest, unless the order was set by hand."""
        periods = list(self.project.periods.all())
        old = [period for period in periods if period.pk not in self.periods.new]
        by_name = sorted(periods, key=lambda period: chronological(period.name))
        if [period for period in by_name if period in old] != old:
            by_name = old + [period for period in by_name if period not in old]
        if set(self.period_order) == {period.pk for period in periods}:
            by_name.sort(key=lambda period: self.period_order[period.pk])
        for position, period in enumerate(by_name):
            Period.objects.filter(pk=period.pk).update(position=position)
        return f"Periods, earliest first: {', '.join(period.name for period in by_name)}."
