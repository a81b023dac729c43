"""Reads a filled sheet, and compares it with the answers that are stored."""

import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from lscd_site.annotation.exchange import delimited, workbooks
from lscd_site.annotation.exchange.problems import Problem, Problems
from lscd_site.annotation.exchange.readers import Reader, Row, Stage
from lscd_site.annotation.exchange.sheets import layout
from lscd_site.annotation.exchange.sources import TEXT_SUFFIXES, Source
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.models import Enrolment, Item, Judgment, Study
from lscd_site.annotation.models.judgments import MAX_COMMENT, TAKEN_BACK
from lscd_site.annotation.work.actions import Answer
from lscd_site.errors import Refusal

MAX_BYTES, MAX_CELLS, MAX_ROWS = 20 * 1024**2, 2_000_000, 20_000
_KEY = "sheet-"
_COLUMNS = Reader(
    "a sheet",
    Stage.LABELS,
    lambda loader, row: None,
    {layout.CODE: layout.CODE, layout.ANSWER: layout.ANSWER},
    {layout.COMMENT: layout.COMMENT},
)


class Change(NamedTuple):
    row: int
    word: str
    before: str
    """Empty for a first answer."""
    after: str
    answer: Answer


@dataclass
class Filled:
    enrolment: Enrolment
    new: list[Change] = field(default_factory=list)
    corrected: list[Change] = field(default_factory=list)
    unchanged: int = 0
    empty: int = 0


def read(study: Study, name: str, content: bytes, own: Enrolment | None) -> Filled:
    """With `own`, the sheet must be that annotator's. Refuses with every problem by row."""
    problems = Problems()
    try:
        rows = list(_rows(name, content, problems))
        enrolment = _whose(study, rows, own)
    except Problem as problem:
        raise Refusal(f"{name}: {problem}.") from problem
    # The same file again is ignored, so it cannot undo what was corrected online since.
    comparison = _Comparison(enrolment, f"{_KEY}{hashlib.sha256(content).hexdigest()[:40]}")
    for row in rows:
        try:
            comparison.add(row)
        except Problem as problem:
            problems.add(row.where, problem)
    problems.refuse_if_any()
    return comparison.filled


def _rows(name: str, content: bytes, problems: Problems) -> Iterator[Row]:
    source = Source(PurePosixPath(name), lambda: io.BytesIO(content))

    def score(row: list[str]) -> int:
        return len(_COLUMNS.match(row))

    if len(content) > MAX_BYTES:
        raise Problem(f"it is over {MAX_BYTES // 1024**2} MB")
    if (suffix := source.path.suffix.lower()) == ".xlsx":
        tables = workbooks.sheets(source, score, max_cells=MAX_CELLS)
    elif suffix in TEXT_SUFFIXES:
        tables = [delimited.table(source, score)]
    else:
        raise Problem("save it as an Excel workbook (xlsx) or as “CSV UTF-8”")
    if not (tables := [table for table in tables if not _COLUMNS.missing(table.header)]):
        raise Problem(f"it has no columns “{layout.CODE}” and “{layout.ANSWER}”")
    for count, row in enumerate(row for t in tables for row in _COLUMNS.rows(t, problems)):
        if count == MAX_ROWS:
            raise Problem(f"it has over {MAX_ROWS:,} rows")
        yield row


def _whose(study: Study, rows: list[Row], own: Enrolment | None) -> Enrolment:
    codes = (re.match(r"A(\d{1,18})-", row[layout.CODE]) for row in rows)
    named = {int(code[1]) for code in codes if code}
    if len(named) > 1:
        raise Problem("it mixes the rows of several annotators’ sheets. Upload each on its own")
    if own and named - {own.pk}:
        raise Problem("it is not your sheet for this study")
    if not (enrolment := study.enrolments.filter(pk__in=named).first()):
        raise Problem("it is not a sheet of this study")
    return enrolment


class _Comparison:
    def __init__(self, enrolment: Enrolment, key: str) -> None:
        self.filled, self._key = Filled(enrolment), key
        study = enrolment.study
        self._kind, self._choices = KINDS[study.task], cache(partial(layout.choices, study.task))
        mine = Judgment.with_staged.filter(annotator=enrolment.annotator_id, item__study=study)
        # Where a new sheet asks an item again, the answer that was set aside is none.
        again = enrolment.leases.filter(again=True, offline=True).values("item")
        standing = list(mine.exclude(item__in=again).order_by("id"))
        self._stored = {judgment.item_id: judgment for judgment in standing}
        self._brought = {j.item_id: j for j in standing if j.key.startswith(_KEY)}
        self._taken = set(mine.filter(key=key).values_list("item_id", flat=True))
        given = enrolment.leases.values("item")
        items = Item.objects.filter(pk__in=given.union(mine.values("item")))
        self._items = {
            layout.code(enrolment.pk, item[0]): item
            for item in items.values_list("id", "word_id", "word__lemma")
        }
        self._seen: dict[int, list[int]] = {}

    def add(self, row: Row) -> None:
        if not row[layout.ANSWER]:
            self.filled.empty += 1
            return
        if row.need(layout.CODE) not in self._items:
            raise Problem(f"the item “{row[layout.CODE]}” was not given to this annotator")
        item, word, lemma = self._items[row[layout.CODE]]
        choices, comment = self._choices(word), row[layout.COMMENT]
        chosen = _chosen(row[layout.ANSWER], choices)
        labels = sorted({option.label for option in chosen})
        if len(comment) > MAX_COMMENT:
            raise Problem(f"the comment is over {MAX_COMMENT:,} characters long")
        if chosen[0].asks and not comment:
            raise Problem(f"“{chosen[0].text}” needs a comment. {chosen[0].asks}")
        if item in self._seen:
            if self._seen[item] != labels:
                raise Problem("an earlier row has another answer to this item")
            return
        self._seen[item] = labels

        stored = self._stored.get(item)
        stored = stored if stored and stored.value != TAKEN_BACK else None
        # A row that is as it last came back must not undo what was corrected online since.
        same = any(
            comment == earlier.comment
            if chosen[0].asks
            else self._labels(earlier) == labels and comment in ("", earlier.comment)
            for earlier in filter(None, [stored, self._brought.get(item)])
        )
        if same or item in self._taken:
            self.filled.unchanged += 1
            return
        answer = Answer(self._key, item, labels[0], comment, also=labels[1:])
        texts = _texts(self._labels(stored) if stored else [], choices), _texts(labels, choices)
        (self.filled.corrected if stored else self.filled.new).append(
            Change(row.where.row, lemma, *texts, answer)
        )

    def _labels(self, judgment: Judgment) -> list[int]:
        return sorted([self._kind.label(judgment), *self._kind.also(judgment)])


def _chosen(text: str, choices: dict[str, Option]) -> list[Option]:
    """An entry of the list, its key or its text; or several keys with + between."""
    known: dict[Any, Option] = {o.text.casefold(): o for o in choices.values()}
    known |= {entry.partition(": ")[0].casefold(): o for entry, o in choices.items()}
    known |= {entry.casefold(): option for entry, option in choices.items()}

    def find(part: str) -> Option | None:
        part = " ".join(part.casefold().split())
        number = re.fullmatch(r"(\d+)[.,]0*", part)
        return known.get(part) or known.get(number and number[1])

    if option := find(text):
        return [option]
    parts = [find(part) for part in text.split("+")]
    if all(part and part.combines for part in parts):
        return [part for part in parts if part]
    raise Problem(f"the answer “{text[:80]}” is not one of: {'; '.join(choices)}")


def _texts(labels: list[int], choices: dict[str, Option]) -> str:
    entries = {option.label: entry for entry, option in choices.items()}
    return " + ".join(entries.get(label, "?") for label in labels)
