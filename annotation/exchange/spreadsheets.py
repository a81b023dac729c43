"""Cells for xlsx files that stay text, whatever they start with."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from lscd_site.errors import Refusal

MAX_CELL, MAX_ROWS = 32_767, 1_048_576
_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_BOLD = InlineFont(b=True, u="single")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(path.stem)
    sheet.freeze_panes = "A2"
    sheet.append([text_cell(sheet, name) for name in columns])
    try:
        for number, row in enumerate(rows, 2):
            values = [row.get(name, "") for name in columns]
            if number > MAX_ROWS or any(len(str(value)) > MAX_CELL for value in values):
                raise Refusal(
                    f"Row {number:,} does not fit: Excel holds {MAX_ROWS:,} rows, and "
                    f"{MAX_CELL:,} characters in a cell. Choose another format."
                )
            sheet.append(
                [(text_cell(sheet, v) if v else None) if isinstance(v, str) else v for v in values]
            )
    finally:  # Saving is what removes openpyxl's temporary file.
        path.parent.mkdir(parents=True, exist_ok=True)
        workbook.save(path)


def text_cell(sheet: Any, text: str) -> Cell:
    cell = WriteOnlyCell(sheet, _safe(text) or None)
    cell.data_type, cell.number_format = "s" if text else "n", "@"
    return cell


def usage_cell(sheet: Any, segments: list[str]) -> Cell:
    """The odd segments are bold."""
    runs: list[Any] = []
    for number, text in enumerate(map(_safe, segments)):
        # openpyxl writes a run of nothing but spaces in a way that Excel takes for damage.
        if text := text if text.strip() or not text else "\u200b" + text + "\u200b":
            runs.append(TextBlock(_BOLD, text) if number % 2 else text)
    cell = WriteOnlyCell(sheet)
    cell.value = CellRichText(runs)
    return cell


def _safe(text: str) -> str:
    """Control characters become one space each, so spans hold."""
    return _LIKE_AN_ESCAPE.sub("_x005F_", _ILLEGAL.sub(" ", text))
