"""How an import reads its tables, for the user to check."""

from collections import defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

from lscd_site.annotation.exchange.columns import IGNORED
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.recognition import Found

MAX_LAYOUTS, MAX_COLUMNS, SAMPLE_ROWS, SAMPLE_LENGTH = 20, 100, 3, 120


def of(found: list[Found]) -> list[dict[str, Any]]:
    """One entry for all the tables that have the same header."""
    layouts = defaultdict(list)
    for each in found:
        layouts[each.reader, tuple(each.names)].append(each)
    return [_layout(alike[0], len(alike)) for alike in islice(layouts.values(), MAX_LAYOUTS)]


def _layout(found: Found, count: int) -> dict[str, Any]:
    table, rows, fields = found.table, [], {}
    with suppress(Problem):  # The import reports it.
        rows = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
        matched = found.reader.columns(table) if found.reader else found.partly
        fields = {column: field for field, column in matched.items()}
    return {
        "name": table.name,
        "count": count,
        "kind": found.reader.title if found.reader else None,
        "columns": [
            {
                "name": name.strip(),
                "read_as": "ignore" if table.header[at] == IGNORED else fields.get(at),
                "values": [_short(cells[at]) for cells in rows if at < len(cells)],
            }
            for at, name in enumerate(found.names[:MAX_COLUMNS])
            if name.strip()
        ],
    }


def _short(text: str) -> str:
    text = text.replace("\0", "")
    return text if len(text) <= SAMPLE_LENGTH else f"{text[:SAMPLE_LENGTH]}…"
