"""Writes the tables. They are Parquet, as loaders of text guess types: the word `null` would
go missing, and the identifier `007` would become a number."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

from lscd_site.annotation.releases.layout import PARTS, TABLES, table_path

ROWS_PER_GROUP = 10_000


class Tables(ExitStack):
    """A file per table and split that has rows."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._writers: dict[tuple[str, str], parquet.ParquetWriter] = {}
        self._waiting: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        self._written: dict[tuple[str, str], int] = defaultdict(int)

    def add(self, table: str, row: dict[str, Any]) -> None:
        waiting = self._waiting[table, row["split"]]
        waiting.append(row)
        if len(waiting) == ROWS_PER_GROUP:
            self._flush(table, row["split"])

    def finish(self) -> dict[str, dict[str, int]]:
        """The number of rows, by table and split."""
        for table, split in list(self._waiting):
            self._flush(table, split)
        counts = {
            table: {s: n for s in PARTS if (n := self._written[table, s])} for table in TABLES
        }
        return {table: splits for table, splits in counts.items() if splits}

    def _flush(self, table: str, split: str) -> None:
        schema = pyarrow.schema({name: c.type for name, c in TABLES[table].columns.items()})
        if (table, split) not in self._writers:
            path = self._folder / table_path(table, split)
            path.parent.mkdir(parents=True, exist_ok=True)
            writer = parquet.ParquetWriter(path, schema, compression="zstd")
            self._writers[table, split] = self.enter_context(writer)
        rows = self._waiting.pop((table, split))
        self._writers[table, split].write_table(pyarrow.Table.from_pylist(rows, schema))
        self._written[table, split] += len(rows)


def read(folder: Path, table: str, split: str) -> Iterator[dict[str, Any]]:
    """The rows that were written, a few at a time."""
    if (path := folder / table_path(table, split)).exists():
        with parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(ROWS_PER_GROUP):
                yield from batch.to_pylist()
