"""Reads delimited text and workbooks as people save them."""

import csv
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, Any

import webencodings
from python_calamine import CalamineError, CalamineWorkbook

from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.sources import WORKBOOK_SUFFIXES, Source

DELIMITERS = "\t,;|"
HEADER_WITHIN = 30
MAX_CELL = 1_000_000
_ESCAPED_QUOTE = re.compile(r'(?:^|\t)"(?:[^"\t]*"")+[^"\t]*"(?:\t|\r?$)')

csv.field_size_limit(MAX_CELL)


@dataclass(frozen=True)
class Table:
    name: str
    path: PurePosixPath
    header: list[str]
    rows: Callable[[], Iterator[tuple[int, list[str]]]]
    """The rows under the header that are not empty, with their numbers."""


def column_key(name: str) -> str:
    """A column's name without case, spacing or the difference between `_` and a space."""
    return "_".join(name.replace("-", " ").replace("_", " ").casefold().split())


@contextmanager
def tables(source: Source, score: Callable[[list[str]], int]) -> Iterator[list[Table]]:
    """The file's table, or a workbook's sheets. `score` says how much a row is like a header."""
    try:
        if source.path.suffix.lower() in WORKBOOK_SUFFIXES:
            yield list(_sheets(source, score))
            return
        with tempfile.SpooledTemporaryFile(2**24, "w+", encoding="utf-8", newline="") as text:
            with source.open() as file:
                chunks = iter(partial(file.read, 2**20), b"")
                text.writelines(webencodings.iter_decode(chunks, "utf-8", errors="strict")[0])
            yield [_delimited(source, text, score)]
    except UnicodeError as error:
        raise Problem("the text is not UTF-8. Save it as “CSV UTF-8” or as xlsx") from error
    except (csv.Error, CalamineError, zipfile.BadZipFile) as error:
        raise Problem(f"the file cannot be read ({error})") from error


def _sheets(source: Source, score: Callable[[list[str]], int]) -> Iterator[Table]:
    with source.open() as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        if rows := [[_cell_text(cell) for cell in row] for row in cells]:
            _, at, header = _header(rows, score)
            yield Table(
                f"{source.path}, sheet {name}",
                source.path,
                header,
                partial(_body, rows, at, header),
            )


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)


def _delimited(source: Source, text: IO[str], score: Callable[[list[str]], int]) -> Table:
    def read(delimiter: str, *, quoted: bool, strict: bool = False) -> Iterator[list[str]]:
        text.seek(0)
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        return csv.reader(text, delimiter=delimiter, quoting=quoting, strict=strict)

    def head(delimiter: str) -> Iterator[list[str]]:
        text.seek(0)
        return (next(csv.reader([line], delimiter=delimiter)) for line in text)

    found = {delimiter: _header(head(delimiter), score) for delimiter in DELIMITERS}
    delimiter = max(found, key=lambda d: (found[d][0], len(found[d][2])))
    _, at, header = found[delimiter]
    quoted = delimiter != "\t" or _tabs_are_quoted(text, partial(read, "\t"), at, header)
    return Table(
        str(source.path),
        source.path,
        header,
        lambda: _body(read(delimiter, quoted=quoted, strict=True), at, header),
    )


def _tabs_are_quoted(text: IO[str], read: Any, at: int, header: list[str]) -> bool:
    """WUG files have no quoting and contexts that start with a quotation mark; spreadsheets quote.

    A file is quoted only if it parses that way. If it has spans, which a lost quotation mark
    would shift, it must also show an escape or not parse the other way.
    """

    def even(**options: bool) -> bool:
        return all(len(row) == len(header) for _, row in _body(read(**options), at, header))

    text.seek(0)
    if not any(line.startswith('"') or '\t"' in line for line in text):
        return False
    try:
        if not even(quoted=True, strict=True):
            return False
    except Problem:
        return False
    text.seek(0)
    return (
        "indexes_target_token" not in map(column_key, header)
        or next(islice(text, at, None)).startswith('"')
        or any(map(_ESCAPED_QUOTE.search, text))
        or not even(quoted=False)
    )


def _header(rows: Iterable[list[str]], score: Callable[[list[str]], int]) -> tuple[int, int, Any]:
    """The score, index and cells of the likeliest header, which may stand under a title."""
    rated = [(score(row), at, row) for at, row in enumerate(islice(rows, HEADER_WITHIN))]
    return max(rated, key=lambda entry: (entry[0], any(entry[2]), -entry[1]), default=(0, 0, []))


def _body(rows: Iterable[list[str]], at: int, header: list[str]) -> Iterator[tuple[int, list[str]]]:
    number = at + 1
    try:
        for number, row in enumerate(islice(rows, at + 1, None), at + 2):
            if row != header and any(map(str.strip, row)):
                yield number, row
    except csv.Error as error:
        raise Problem(
            f"row {number + 1} cannot be read ({error}). Is a quotation mark not closed?"
        ) from error
