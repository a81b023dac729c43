"""A project as it is at one instant, without anything that tells who its annotators are."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats.base import Export
from lscd_site.annotation.exchange.labels import UNNAMED
from lscd_site.annotation.gold.refresh import snapshot
from lscd_site.annotation.models import WordGold
from lscd_site.datasets.models import Period, Sense, Word

_PERSONAL = re.compile(
    r"(?<![a-z])(user|annotator|adjudicator|rater|coder|worker|labell?er|reviewer|editor|judge"
    r"|participant|login|e-?mail|comment)(s|id|name)?(?![a-z])|ed[ _.-]?by(?![a-z])",
    re.IGNORECASE,
)


@contextmanager
def one_instant() -> Iterator[None]:
    """Every read in the block sees the same database, and no annotator has to wait.

    `atomic` would not do: it takes SQLite's write lock, and on PostgreSQL sees later commits.
    """
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("COMMIT")


@dataclass
class Frozen(Export):
    """The export that a release's files share. Use it inside `one_instant`."""

    step: str = ""
    left_out: set[int] = field(default_factory=set)
    """Word ids."""
    computed: dict[int, WordGold] = field(default_factory=dict)
    """Gold that was stale at the instant, so that it is computed only once."""

    @cached_property
    def periods(self) -> list[Period]:
        return list(self.project.periods.all())

    @property
    def word_set(self) -> QuerySet[Word]:
        return self.project.words.exclude(pk__in=self.left_out)

    def words(self) -> Iterator[tuple[Evidence, WordGold]]:
        words = sorted(self.word_set, key=lambda word: word.lemma)
        for done, word in enumerate(words):
            self.attempt.progress(self.step, done, len(words))
            if gold := self.computed.get(word.pk):
                evidence = evidences.load(self.project, word)
            else:
                evidence, gold = snapshot(self.project, self.periods, word)
                if gold._state.adding:
                    self.computed[word.pk] = gold
            # Other tools put accounts, addresses and times into a judgment's further columns.
            evidence.judgments = [
                row if row.extra_json == "{}" else row._replace(extra_json="{}")
                for row in evidence.judgments
            ]
            yield evidence, gold

    def usages(self, evidence: Evidence) -> list[Any]:
        return _with_impersonal_extra(super().usages(evidence))

    def senses(self, evidence: Evidence) -> dict[int, Sense]:
        senses = super().senses(evidence)
        for sense in senses.values():
            sense.extra = _impersonal(sense.extra)
        return senses

    def listed_pairs(self, evidence: Evidence) -> list[Any]:
        return _with_impersonal_extra(super().listed_pairs(evidence))

    def annotator_names(self) -> dict[int, tuple[str, bool]]:
        """Imported names may be real ones. Numbers follow arrival, so they last across releases."""
        known = list(self.project.annotators.order_by("id").values_list("id", "name", "is_model"))
        kept = {name for _, name, is_model in known if is_model} | {UNNAMED}
        pseudonyms = (name for n in count(1) if (name := f"annotator-{n}") not in kept)
        return {pk: (name if name in kept else next(pseudonyms), m) for pk, name, m in known}

    def part(self, folder: str, step: str) -> Frozen:
        """The same snapshot, for a format that writes to a folder of its own."""
        return replace(self, folder=self.folder / folder, step=step, mentioned=set())


def remove_comments(folder: Path) -> None:
    """Empty the comment column of exported tables. People sign and name each other in it."""
    for path in sorted(folder.rglob("*.[ct]sv")):
        with path.open("rb") as source:
            header = source.readline()
            if b"comment" not in (columns := header.removesuffix(b"\n").split(b"\t")):
                continue
            at, cleaned = columns.index(b"comment"), path.with_suffix(".part")
            with cleaned.open("wb") as target:
                target.write(header)
                for line in source:
                    cells = line.removesuffix(b"\n").split(b"\t")
                    target.write(b"\t".join([*cells[:at], b"", *cells[at + 1 :]]) + b"\n")
        cleaned.replace(path)


def _with_impersonal_extra(rows: list[Any]) -> list[Any]:
    return [row._replace(extra=_impersonal(row.extra)) if row.extra else row for row in rows]


def _impersonal(extra: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in extra.items() if not _PERSONAL.search(name)}
