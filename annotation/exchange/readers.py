"""A reader recognises one kind of table by its columns, and hands its rows to the loader."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from lscd_site.annotation.exchange.columns import IGNORED
from lscd_site.annotation.exchange.problems import Problem, Problems, Where
from lscd_site.annotation.exchange.tables import MAX_COLUMNS, Table, column_key

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader

MISSING = {"", "nan", "na", "n/a", "#n/a", "none", "null"}
"""How programs and people write that a number is missing."""


class Stage(IntEnum):
    """Tables are read in this order, so that what a row refers to is known."""

    NAMES = 0
    USAGES = 1
    SENSES = 2
    INSTANCES = 3
    LABELS = 4
    RESULTS = 5


@dataclass(slots=True)
class Row:
    where: Where
    table: Table
    cells: dict[str, str]
    """Every field of the reader; empty where the table lacks the column."""
    extra: dict[str, str]
    """The columns that the reader does not know."""
    word: int = 0
    """For readers that find the row's word before they read it."""

    def __getitem__(self, field: str) -> str:
        return self.cells[field].strip()

    def need(self, field: str) -> str:
        if value := self.cells[field].strip():
            return value
        raise Problem(f"the {field} is empty")


@dataclass(frozen=True, eq=False)
class Reader:
    title: str
    stage: Stage
    read: Callable[[Loader, Row], None]
    required: dict[str, str]
    """Each field, with the column names that mean it, separated by spaces, the best first."""
    optional: dict[str, str]
    files: tuple[str, ...] = ()
    """File names (without ending) that must be this kind of table, so cannot just be skipped."""
    in_tutorial: bool = False
    """Whether it reads the tables in a folder named `tutorial`. No other reader sees those."""

    @cached_property
    def names(self) -> dict[str, list[str]]:
        return {field: names.split() for field, names in (self.required | self.optional).items()}

    def knows(self, key: str) -> bool:
        """Whether a cell with this `column_key` speaks for its row being the header."""
        return any(key in names for names in self.names.values())

    def match(self, header: list[str]) -> dict[str, int]:
        """The column of each field that the header has."""
        free = {column_key(name): column for column, name in enumerate(header)}
        found: dict[str, int] = {}
        for field, names in self.names.items():
            if name := next((name for name in names if name in free), None):
                found[field] = free.pop(name)
        return found

    def missing(self, header: list[str]) -> list[str]:
        found = self.match(header)
        return [self.names[field][0] for field in self.required if field not in found]

    def columns(self, table: Table) -> dict[str, int]:
        """As `match`, for a table that is known to be of this kind."""
        return self.match(table.header)

    def load(self, loader: Loader, table: Table) -> None:
        loader.each(self.rows(table, loader.problems), lambda row: self.read(loader, row))

    def rows(self, table: Table, problems: Problems) -> Iterator[Row]:
        header = table.header
        if len(header) > MAX_COLUMNS:
            raise Problem(f"it has {len(header):,} columns; the limit is {MAX_COLUMNS:,}")
        counts = Counter(column_key(name) for name in header if name != IGNORED)
        if twice := [key for key, count in counts.items() if key and count > 1]:
            raise Problem(f"the header has the column “{twice[0]}” more than once")
        found, width = self.columns(table), len(header)
        absent = dict.fromkeys(self.optional.keys() - found.keys(), "")
        others = {
            name.strip(): column
            for column, name in enumerate(header)
            if name.strip() and name != IGNORED and column not in found.values()
        }
        # A first column without a name is a row index. Later ones may hold people's notes.
        nameless = [column for column in range(1, width) if not header[column].strip()]
        for number, cells in table.rows():
            where = Where(table.name, number)
            if len(cells) > width and any(map(str.strip, cells[width:])):
                problems.add(where, f"the row has {len(cells)} cells, but the header has {width}")
            elif "\0" in "".join(cells):
                problems.add(where, "the row holds a NUL character, so it is not text")
            else:
                cells += [""] * (width - len(cells))
                known = {field: cells[column] for field, column in found.items()}
                extra = {name: cells[column] for name, column in others.items()}
                if nameless:
                    extra |= {f"column {c + 1}": cells[c] for c in nameless if cells[c].strip()}
                yield Row(where, table, known | absent, extra)


def whole_number(text: str, what: str) -> int:
    """Also as spreadsheets write it: `4.0`, `4,0` or `4.0E+00`."""
    plain = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-").lstrip("'")
    with suppress(ValueError):
        if (number := float(plain)).is_integer() and abs(number) < 2**31:
            return int(number)
    raise Problem(f"the {what} “{text[:40]}” is not a whole number")
