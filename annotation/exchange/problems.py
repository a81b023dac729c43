"""What is wrong with an import, by file and row."""

from typing import NamedTuple

from lscd_site.errors import Refusal

MAX_LISTED = 1000


class Where(NamedTuple):
    file: str
    row: int = 0
    """As a spreadsheet numbers it; 0 for the whole file."""

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file


class Problem(ValueError):
    """Raised while reading one row or file. The import goes on, to find the other problems."""


class Problems:
    def __init__(self) -> None:
        self.listed: list[tuple[Where, str]] = []
        self.count = 0

    def add(self, where: Where, cause: object) -> None:
        self.count += 1
        if self.count <= MAX_LISTED:
            self.listed.append((where, str(cause)))

    def refuse_if_any(self) -> None:
        if not self.count:
            return
        found = "1 problem was" if self.count == 1 else f"{self.count:,} problems were"
        lines = [f"Nothing was imported: {found} found."]
        lines += [f"{where}: {cause}" for where, cause in sorted(self.listed)]
        if self.count > MAX_LISTED:
            lines.append(f"Only the first {MAX_LISTED:,} are listed.")
        raise Refusal("\n".join(lines))
