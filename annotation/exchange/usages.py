"""Stages an import's usages."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from lscd_site.annotation.exchange.names import fold, tidy
from lscd_site.annotation.exchange.periods import plain
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.datasets import bulk, spans
from lscd_site.datasets.models import Flag, Usage

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader

MAX_CONTEXT, MAX_IDENTIFIER, MAX_SPANS = 100_000, 500, 200
COLUMNS = (
    *("word_id", "identifier", "period_id", "context", "target", "flag"),
    *("sentence", "pos", "date", "description", "extra"),
)
SPREADSHEET_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#NUM!", "#ERROR!"}
_NEXT_WORD = re.compile(r"\w+")
REFUSED = 0
"""In place of an id: the usage had a problem, so rows that refer to it need no second message."""


class UsageStage:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.known = cache(self._stored)
        """A word's identifiers with their ids."""
        self._new: list[tuple] = []
        self._repeated: list[tuple[Where, tuple]] = []
        self._copies: dict[int, int] = {}
        self._last_stored: dict[int, int] = {}

    def add(
        self,
        where: Where,
        *,
        word: int,
        lemma: str,
        identifier: str,
        period: str,
        context: str,
        target: str = "",
        sentence: str = "",
        pos: str = "",
        date: str = "",
        description: str = "",
        extra: dict[str, str],
    ) -> None:
        known = self.known(word)
        repeated = identifier in known
        known.setdefault(identifier, REFUSED)
        if not context.strip():
            raise Problem("the text is empty")
        if context in SPREADSHEET_ERRORS:
            raise Problem(f"the text is {context}: a spreadsheet took it for a formula")
        for what, text, limit in (
            ("text", context, MAX_CONTEXT),
            ("identifier", identifier, MAX_IDENTIFIER),
            ("span", max(target, sentence, key=len), MAX_SPANS),
        ):
            if len(text) > limit:
                raise Problem(f"the {what} has {len(text):,} characters; the limit is {limit:,}")
        row = (
            *(word, identifier, self._loader.periods.get(period) if period else None, context),
            *target_in(lemma, context, target),
            *(sentence, pos, date, description, bulk.as_json(extra)),
        )
        if repeated:
            self._repeated.append((where, row))
        else:
            self._new.append(row)
        if len(self._new) + len(self._repeated) >= bulk.ROWS_AT_ONCE:
            self.flush()

    def name(self, word: int, period: str, context: str) -> str:
        """An identifier for a row without one: the same at every import, and new for a repeat."""
        stem = digest(period, context)
        if (pk := self.known(word).get(stem)) is None:
            return stem  # Only names that come again are counted, which saves much memory.
        key, was_stored = hash((word, stem)), REFUSED < pk <= self._last_stored.get(word, 0)
        copy = self._copies[key] = self._copies.get(key, 0 if was_stored else 1) + 1
        return stem if copy == 1 else f"{stem}-{copy}"

    def id_of(self, word: int, identifier: str) -> int:
        """Call after `flush`."""
        try:
            return self.known(word)[identifier]
        except KeyError:
            raise Problem(f"no usage of this word has the identifier “{identifier}”") from None

    def ids_of(self, word: int, identifiers: Iterable[str]) -> list[int]:
        """In ascending order; none if one of the usages had a problem. Call after `flush`."""
        ids = sorted(self.id_of(word, name) for name in identifiers)
        if ids[0] == REFUSED:
            return []
        if len(ids) > 1 and ids[0] == ids[1]:
            raise Problem("a usage is paired with itself")
        return ids

    def flush(self) -> None:
        loader = self._loader
        if self._new:
            with loader.attempt.publishing():
                ids = bulk.insert(Usage, COLUMNS, self._new, batch=loader.batch.pk)
            for (word, identifier, _, _, _, flag, *_), pk in zip(self._new, ids, strict=True):
                self.known(word)[identifier] = pk
                loader.changed_words.add(word)
                if flag:
                    loader.notes[f"Flagged for review. {Flag(flag).label}"] += 1
            loader.added["usage"] += len(ids)
        if self._repeated:
            self._compare()
        self._new, self._repeated = [], []

    def _compare(self) -> None:
        """An identifier may come again only with the same text and period."""
        ids = [self.known(word)[identifier] for _, (word, identifier, *_) in self._repeated]
        rows = Usage.with_staged.filter(pk__in=ids).values_list("id", *COLUMNS[2:5])
        stored = {pk: fields for pk, *fields in rows}
        for (where, (_, name, period, context, target, *_)), pk in zip(
            self._repeated, ids, strict=True
        ):
            if pk == REFUSED:
                continue
            if stored[pk][0] != period or tidy(stored[pk][1]) != tidy(context):
                what = "period" if stored[pk][0] != period else "text"
                cause = f"the identifier “{name}” already belongs to a usage with another {what}"
                self._loader.problems.add(where, cause)
            elif stored[pk][2] != target:
                self._loader.notes["Usages that kept their stored span, not the file’s"] += 1

    def _stored(self, word: int) -> dict[str, int]:
        if word in self._loader.words.new:
            return {}
        stored = dict(Usage.objects.filter(word=word).values_list("identifier", "id"))
        self._last_stored[word] = max(stored.values(), default=0)
        return stored


def digest(period: str, context: str) -> str:
    return hashlib.blake2b(
        f"{fold(plain(period))}\t{tidy(context)}".encode(), digest_size=6
    ).hexdigest()


def target_in(lemma: str, context: str, given: str) -> tuple[str, str]:
    """The target's spans and the usage's flag."""
    try:
        found = spans.parse_spans(given)
    except ValueError as error:
        timed = re.fullmatch(r".*\d+:\d\d:\d\d.*|\d+[.,]\d{3,}", given)
        hint = ". A spreadsheet took it for a time: format the column as text" if timed else ""
        raise Problem(f"{error}{hint}") from error
    if not found:
        span = spans.locate(lemma, context)
        return (spans.format_spans([span]), "") if span else ("", Flag.NOT_FOUND.value)
    if len(found) == 1 and found[0][0] == found[0][1]:
        # Published files have empty spans. The word may come several times, so go by the place.
        word = _NEXT_WORD.search(context, found[0][0])
        found = [word.span()] if word else found
    if not spans.fit(found, context):
        raise Problem(f"the span {given} does not fit a text of {len(context)} characters")
    form = " ".join(context[start:end] for start, end in found)
    is_sound = spans.resembles(lemma, form) and not spans.shifted(found[0], context)
    return spans.format_spans(found), "" if is_sound else Flag.SPAN.value
