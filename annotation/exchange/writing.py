"""Writes tables: UTF-8, tab-separated, without quoting, as the field's scripts read them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Any, Self

_BREAKS = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^[.~]|[. ]$')


class TableWriter:
    """`quoted` is for the formats whose readers expect CSV's quoting."""

    def __init__(self, path: Path, columns: Sequence[str], *, quoted: bool = False) -> None:
        self._quoted = quoted
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file, self._columns = path.open("w", encoding="utf-8", newline=""), columns
        self.write([dict(zip(columns, columns, strict=True))])

    def write(self, rows: Iterable[Mapping[str, Any]]) -> None:
        """None is written as `nan`. A tab or a line break becomes one space, so spans hold."""
        for row in rows:
            cells = [
                "nan" if (v := row.get(name, "")) is None else str(v) for name in self._columns
            ]
            if not (joined := "".join(cells)).isprintable():
                cells = [_BREAKS.sub(" ", cell) for cell in cells]
            if self._quoted and '"' in joined:
                cells = ['"{}"'.format(c.replace('"', '""')) if '"' in c else c for c in cells]
            self._file.write("\t".join(cells) + "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._file.close()


def write_table(
    path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], *, quoted: bool = False
) -> None:
    """Columns that the rows have beyond `columns` follow those."""
    rows = list(rows)
    names = dict.fromkeys([*columns, *(name for row in rows for name in row)])
    with TableWriter(path, list(names), quoted=quoted) as table:
        table.write(rows)


class FileNames:
    """Names for words' files that every file system accepts and tells apart."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def of(self, lemma: str) -> str:
        name = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", lemma)
        name = name.encode()[:200].decode(errors="ignore")
        while name.casefold() in self._taken:
            name += "+"
        self._taken.add(name.casefold())
        return name
