"""Reads the sheets of xlsx, xls and ods files."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import partial
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook

from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.sources import Source
from lscd_site.annotation.exchange.tables import Header, Rows, Score, Table, find_header

MAX_CELLS, MAX_SHEETS, BYTES_A_CELL = 20_000_000, 1000, 50
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def sheets(source: Source, score: Score, *, max_cells: int = MAX_CELLS) -> list[Table]:
    """Those that are not empty."""
    if source.path.suffix.lower() == ".xlsx":
        _check_size(source, max_cells)
    with _opened(source) as workbook:
        if len(workbook.sheet_names) > MAX_SHEETS:
            raise Problem(f"it has over {MAX_SHEETS:,} sheets")
        headers = {
            name: find_header(_cells(workbook, name), score) for name in workbook.sheet_names
        }
    return [
        Table(
            f"{source.path}, sheet {name}",
            source.path,
            header.cells,
            partial(_rows, source, name, header),
        )
        for name, header in headers.items()
        if header.cells
    ]


@contextmanager
def _file(source: Source) -> Iterator[IO[bytes]]:
    try:
        with source.open() as file:
            yield file
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"the workbook cannot be read ({error})") from error


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    with _file(source) as file:
        yield CalamineWorkbook.from_filelike(file)


def _check_size(source: Source, max_cells: int) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell far out can take all memory."""
    with _file(source) as file, zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > max_cells * BYTES_A_CELL:
            raise Problem("the workbook is too large. Save it as “CSV UTF-8”")
        for name in archive.namelist():
            columns, height, tail = {b"A"}, 0, b""
            with archive.open(name) as part:
                while "worksheets/" in name and (chunk := part.read(2**20)):
                    cells = _FILLED_CELL.findall(tail + chunk)
                    columns.update(column for column, _ in cells)
                    height, tail = max([height, *(int(row) for _, row in cells)]), chunk[-200:]
            last = max(columns, key=lambda column: (len(column), column))
            if height * sum((c - 64) * 26**n for n, c in enumerate(last[::-1])) > max_cells:
                raise Problem(
                    f"a sheet reaches to column {last.decode()} and row {height:,}, which is over "
                    f"{max_cells:,} cells. Delete stray cells, or save it as “CSV UTF-8”"
                )


def _rows(source: Source, name: str, header: Header) -> Rows:
    with _opened(source) as workbook:
        under = islice(_cells(workbook, name), header.at + 1, None)
        for number, row in enumerate(under, header.at + 2):
            if row != header.cells and any(map(str.strip, row)):
                yield number, row


def _cells(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    for row in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
        yield list(map(_text, row))


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
