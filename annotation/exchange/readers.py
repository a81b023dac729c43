"""A reader recognises one kind of table by its columns, and hands its rows to the loader."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from lscd_site.annotation.exchange.problems import Problem, Problems, Where
from lscd_site.annotation.exchange.tables import Table, column_key

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader


class Stage(IntEnum):
    """Tables are read in this order, so that what a row refers to is known."""

    NAMES = 0
    USAGES = 1
    SENSES = 2
    LABELS = 3
    RESULTS = 4


@dataclass(slots=True)
class Row:
    where: Where
    table: Table
    cells: dict[str, str]
    """Every field of the reader; empty where the table lacks the column."""
    extra: dict[str, str]
    """The columns that the reader does not know."""

    def __getitem__(self, field: str) -> str:
        return self.cells[field].strip()

    def need(self, field: str) -> str:
        if value := self.cells[field].strip():
            return value
        raise Problem(f"the {field} is empty")


@dataclass(frozen=True)
class Reader:
    title: str
    stage: Stage
    read: Callable[[Loader, Row], None]
    required: dict[str, str]
    """Each field, with the column names that mean it, separated by spaces, the best first."""
    optional: dict[str, str]
    files: tuple[str, ...] = ()
    """File names (without ending) that must be this kind of table, so cannot just be skipped."""

    def match(self, header: list[str]) -> dict[str, int]:
        """The column of each field that the header has."""
        keys = [column_key(name) for name in header]
        found: dict[str, int] = {}
        for field, names in (self.required | self.optional).items():
            columns = (keys.index(name) for name in names.split() if name in keys)
            if (column := next((c for c in columns if c not in found.values()), None)) is not None:
                found[field] = column
        return found

    def missing(self, header: list[str]) -> list[str]:
        found = self.match(header)
        return [names.split()[0] for field, names in self.required.items() if field not in found]

    def rows(self, table: Table, problems: Problems) -> Iterator[Row]:
        counts = Counter(filter(None, map(column_key, table.header)))
        if twice := [key for key, count in counts.items() if count > 1]:
            raise Problem(f"the header has the column “{twice[0]}” more than once")
        found, width = self.match(table.header), len(table.header)
        absent = dict.fromkeys(self.optional.keys() - found.keys(), "")
        others = {
            name.strip(): column
            for column, name in enumerate(table.header)
            if name.strip() and column not in found.values()
        }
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
                yield Row(where, table, known | absent, extra)


def whole_number(text: str, what: str) -> int:
    """Also as spreadsheets write it: `4.0` or `4,0`."""
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
        if number.is_integer() and abs(number) < 2**31:
            return int(number)
    except ValueError:
        pass
    raise Problem(f"the {what} “{text}” is not a whole number")
