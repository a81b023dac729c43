"""A table in a file, and where its header is."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

HEADER_WITHIN = 30
MAX_COLUMNS, MAX_COLUMN_NAME = 2000, 200

type Score = Callable[[list[str]], int]
"""How many cells of a row name a column that we know."""
type Rows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Table:
    name: str
    path: PurePosixPath
    header: list[str]
    rows: Callable[[], Rows]
    """Reads the rows under the header that are not empty, with their numbers."""

    @cached_property
    def folder(self) -> PurePosixPath:
        return self.path.parent


class Header(NamedTuple):
    likeness: tuple[int, int]
    at: int
    cells: list[str]


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """A column's name without case, spacing or the difference between `_` and a space."""
    name = unicodedata.normalize("NFKC", name[:MAX_COLUMN_NAME]).replace("\ufeff", "")
    return "_".join(name.replace("-", " ").replace("_", " ").casefold().split())


def find_header(rows: Iterable[list[str]], score: Score) -> Header:
    """The likeliest header, which may stand under a title."""
    best = Header((0, 0), 0, [])
    for at, row in enumerate(islice(rows, HEADER_WITHIN)):
        known, filled = score(row), sum(1 for cell in row if cell.strip())
        # One known name proves nothing: a row of data may be about the word "time".
        likeness = (known if known > 1 else 0, min(filled, 3))
        if likeness > best.likeness:
            best = Header(likeness, at, row)
        if known == filled > 2:
            break
    return best
