"""Reads delimited text as people and programs save it."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

import webencodings

from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.sources import Source
from lscd_site.annotation.exchange.tables import (
    HEADER_WITHIN,
    Header,
    Rows,
    Score,
    Table,
    column_key,
    find_header,
)

DELIMITERS = "\t,;|"
MAX_LINE = 1_000_000
_CHUNK = 2**16
_FENCE = ["```"]
"""Ends a table that was pasted from Markdown."""

csv.field_size_limit(MAX_LINE + _CHUNK)


def table(source: Source, score: Score) -> Table:
    head = list(islice(_lines(source), HEADER_WITHIN))
    if any("\0" in line for line in head[:1]):
        raise Problem("this is not text. Save it as “CSV UTF-8” or as xlsx")
    found = {
        delimiter: find_header((next(csv.reader([x], delimiter=delimiter)) for x in head), score)
        for delimiter in DELIMITERS
    }
    delimiter = max(found, key=lambda delimiter: _rank(delimiter, found[delimiter]))
    header = found[delimiter]

    @cache
    def quoted() -> bool:
        return delimiter != "\t" or _tabs_are_quoted(source, header, head[header.at :])

    return Table(
        str(source.path),
        source.path,
        header.cells,
        lambda: _rows(source, header, delimiter, quoted=quoted()),
    )


def _rank(delimiter: str, header: Header) -> tuple:
    """Where no names are known, data with commas in it must not pass for the header."""
    known, filled = header.likeness
    return known, filled > 1, delimiter == "\t", -header.at, len(header.cells)


def _lines(source: Source) -> Iterator[str]:
    rest = ""
    try:
        with source.open() as file:
            chunks = iter(partial(file.read, _CHUNK), b"")
            for text in webencodings.iter_decode(chunks, "utf-8", errors="strict")[0]:
                *lines, rest = io.StringIO(rest + text, newline="").readlines()
                if len(rest) > MAX_LINE:
                    raise Problem(f"a line is over {MAX_LINE:,} characters long")
                yield from lines
    except UnicodeError as error:
        raise Problem("the text is not UTF-8. Save it as “CSV UTF-8” or as xlsx") from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"the zip is damaged ({error})") from error
    if rest:
        yield rest


def _rows(source: Source, header: Header, delimiter: str, *, quoted: bool) -> Rows:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = islice(_lines(source), header.at, None)  # A title need not be valid CSV.
    rows = csv.reader(
        lines,
        delimiter=delimiter,
        quoting=quoting,
        strict=True,
        skipinitialspace=_spaced(header) and delimiter != "\t",
    )
    number = 1
    try:
        first = next(rows, [])
        for number, row in enumerate(rows, 2):
            if row not in (first, _FENCE) and any(map(str.strip, row)):
                yield header.at + number, row
    except csv.Error as error:
        raise Problem(
            f"row {header.at + number + 1} cannot be read ({error}). "
            "Is a quotation mark not closed?"
        ) from error


def _spaced(header: Header) -> bool:
    """Typed as `word, period, text`."""
    return len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])


def _tabs_are_quoted(source: Source, header: Header, head: list[str]) -> bool:
    """WUG files have no quoting and contexts that start with a quotation mark; spreadsheets quote.

    The reading that gives even rows wins. If both do, the spans say which is right, and failing
    those, whether a spreadsheet would have had a reason to quote.
    """
    if not any(line.startswith('"') or '\t"' in line for line in _lines(source)):
        return False
    raw, quoted = (partial(_rows, source, header, "\t", quoted=q) for q in (False, True))

    def shape(rows: Rows) -> tuple[int, int]:
        widths = [len(row) == len(header.cells) for _, row in rows]
        return -widths.count(False), len(widths)

    try:
        if (if_quoted := shape(quoted())) != (if_raw := shape(raw())):
            return if_quoted > if_raw
    except Problem:
        return False
    votes, reason = 0, '"' in head[0]
    for (_, plain), (_, unquoted) in zip(raw(), quoted(), strict=True):
        if plain != unquoted:
            votes += _marks_a_word(header, unquoted) - _marks_a_word(header, plain)
            reason = reason or any(re.search('[",;]', c) for c in set(unquoted) - set(plain))
    return votes > 0 if votes else reason


def _marks_a_word(header: Header, row: list[str]) -> bool:
    cells = dict(zip(map(column_key, header.cells), row, strict=False))
    span = cells.get("indexes_target_token") or cells.get("indices_target_token") or ""
    if not (match := re.match(r"\s*(\d{1,9}):(\d{1,9})", span)):
        return False
    text, start, end = f" {cells.get('context', '')}", int(match[1]) + 1, int(match[2]) + 1
    edges = [text[at : at + 1].isalnum() for at in (start - 1, start, end - 1, end)]
    return edges == [False, True, True, False]
