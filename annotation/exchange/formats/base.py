import json
from collections import namedtuple
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.exchange.readers import Reader
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.gold.refresh import snapshots
from lscd_site.annotation.models import WordGold
from lscd_site.datasets.models import Project, Sense, Usage, Word
from lscd_site.jobs.runner import Attempt

Use = namedtuple(
    "Use", "id identifier period_id context target sentence pos date description extra"
)


@dataclass
class Export:
    attempt: Attempt
    project: Project
    folder: Path
    annotators: dict[int, tuple[str, bool]] = field(default_factory=dict)
    mentioned: set[int] = field(default_factory=set)

    @property
    def word_set(self) -> QuerySet[Word]:
        return self.project.words.all()

    def words(self) -> Iterator[tuple[Evidence, WordGold]]:
        """The evidence of each word in `word_set`, with the gold of exactly that evidence."""
        return snapshots(self.attempt, self.project, "Writing words")

    def annotator_names(self) -> dict[int, tuple[str, bool]]:
        """Each annotator's name for files, and whether it is a model."""
        found = self.project.annotators.values_list("id", "name", "is_model")
        return {pk: (name, is_model) for pk, name, is_model in found}

    @cached_property
    def names(self) -> Names:
        return Names(self.project)

    def annotator(self, pk: int) -> str:
        """The name for files: an account's pseudonym, or the name that was imported."""
        if pk not in self.annotators:
            self.annotators = self.annotator_names()
        self.mentioned.add(pk)
        return self.annotators[pk][0]

    def usages(self, evidence: Evidence) -> list[Any]:
        """The evidence's usages in full, in the order in which they came."""
        rows = Usage.objects.filter(word=evidence.word).order_by("id")
        as_text = rows.values_list(*Use._fields[:-1], Cast("extra", TextField()))
        return [
            Use._make([*fields, {} if extra == "{}" else json.loads(extra)])
            for *fields, extra in as_text
            if fields[0] in evidence.index
        ]

    def senses(self, evidence: Evidence) -> dict[int, Sense]:
        """The evidence's senses in order, though the inventory may have been edited since."""
        known = Sense.ever.filter(word=evidence.word).in_bulk() if evidence.senses else {}
        return {pk: known[pk] for pk in evidence.senses}

    def listed_pairs(self, evidence: Evidence) -> list[Any]:
        """The pairs that imported files listed, with their `name` and `extra` columns."""
        rows = ListedPair.objects.filter(word=evidence.word).order_by("id")
        pairs = rows.values_list("usage_id", "other_id", "name", "extra", named=True)
        return [p for p in pairs if p.usage_id in evidence.index and p.other_id in evidence.index]


@dataclass(frozen=True)
class Format:
    title: Any
    readers: list[Reader]
    """Empty for a format that is only written."""
    write: Callable[[Export], None]
