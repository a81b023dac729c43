"""Which reader each table of an import is for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath

from lscd_site.annotation.exchange.columns import ColumnMap
from lscd_site.annotation.exchange.opening import tables_in
from lscd_site.annotation.exchange.problems import Problem, Problems, Where
from lscd_site.annotation.exchange.readers import Reader
from lscd_site.annotation.exchange.sources import Source
from lscd_site.annotation.exchange.tables import Table, column_key


@dataclass(frozen=True)
class Found:
    table: Table
    names: list[str]
    """The header as the file has it."""
    reader: Reader | None = None
    lacks: str = ""
    """Why there is no reader."""
    partly: dict[str, int] = field(default_factory=dict)
    """The columns that the nearest reader knows."""


def recognise(
    files: list[Source],
    readers: list[Reader],
    columns: ColumnMap,
    problems: Problems,
    progress: Callable[[str, int, int], None],
) -> Iterator[Found]:
    """Every table. One that is meant for us but lacks a column is also a problem."""
    reads_tutorials = any(reader.in_tutorial for reader in readers)

    @lru_cache(maxsize=4096)
    def is_known(key: str) -> bool:
        return any(reader.knows(key) for reader in readers)

    def score(row: list[str]) -> int:
        return sum(map(is_known, {column_key(name) for name in columns.apply(row)}))

    @lru_cache(maxsize=256)
    def choose(header: tuple[str, ...], kind: str, in_tutorial: bool) -> tuple[Reader, bool]:
        return _choose([r for r in readers if r.in_tutorial == in_tutorial], list(header), kind)

    for done, source in enumerate(files):
        progress("Looking at the files", done, len(files))
        # data/tutorial holds the usages of the word "tutorial".
        folders = source.path.parts[:-1]
        in_tutorial = "tutorial" in (folders[:-1] if folders[-2:-1] == ("data",) else folders)
        if in_tutorial and not reads_tutorials:
            continue
        try:
            tables = tables_in(source, score)
        except Problem as problem:
            problems.add(Where(str(source.path)), problem)
            continue
        for given in tables:
            table, kind = replace(given, header=columns.apply(given.header)), _kind(source.path)
            reader, meant = choose(tuple(table.header), kind, in_tutorial)
            if not reader.missing(table.header):
                yield Found(table, given.header, reader)
            elif table.header or kind != "instances":  # The DURel tool leaves those empty.
                lacks = _lacking(reader, table, given.header)
                found = Found(table, given.header, None, lacks, reader.match(table.header))
                if meant and not in_tutorial and (table.header or kind == "uses"):
                    problems.add(Where(table.name), found.lacks)
                yield found


def _kind(path: PurePosixPath) -> str:
    """`uses`, for uses.csv and bank_uses.csv."""
    return path.stem.casefold().rpartition("_")[2]


def _choose(readers: list[Reader], header: list[str], kind: str) -> tuple[Reader, bool]:
    """The best reader, complete or not, and whether the table is clearly meant for it."""
    matched = {reader: set(reader.match(header).values()) for reader in readers}
    lacking = {reader: len(reader.missing(header)) for reader in readers}

    def fit(reader: Reader) -> tuple[int, bool, int]:
        return len(matched[reader]) - lacking[reader], kind in reader.files, lacking[reader]

    if best := max((r for r in readers if not lacking[r]), key=fit, default=None):
        # Judgments without their annotator column must not pass for a mere list of pairs.
        readers = [r for r in readers if lacking[r] == 1 and matched[r] > matched[best]]
        if not readers or kind in best.files:
            return best, True
    named = [reader for reader in readers if kind in reader.files]
    nearest = max(named or readers, key=fit)
    return nearest, bool(named or best) or len(matched[nearest]) > 2


def _lacking(reader: Reader, table: Table, names: list[str]) -> str:
    has = ", ".join(name.strip()[:40] for name in names[:20] if name.strip())
    if not has:
        return "the file is empty"
    if len(reader.match(table.header)) < 2 and _kind(table.path) not in reader.files:
        return (
            f"its columns are not recognised (the simplest are word, period, text). It has: {has}"
        )
    needs = " and ".join(f"“{name}”" for name in reader.missing(table.header))
    return f"as {reader.title} it lacks the column {needs}. It has: {has}"
