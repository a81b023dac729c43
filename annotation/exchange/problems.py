"""What is wrong with an import, by file and row."""

from typing import NamedTuple

from lscd_site.errors import Refusal

MAX_LISTED, MAX_CAUSE = 1000, 1200


class Where(NamedTuple):
    file: str
    row: int = 0
    """As a spreadsheet numbers it; 0 for the whole file."""

    def __str__(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else self.file


class Problem(ValueError):
    """Raised while reading one row or file. The import goes on, to find the other problems."""


class TableProblem(Problem):
    """Raised while reading a row, about all the rows of its table."""


class Problems:
    def __init__(self) -> None:
        self.listed: list[tuple[Where, str]] = []
        self.count = self.whole_files = 0

    def add(self, where: Where, cause: object) -> None:
        self.count += 1
        self.whole_files += not where.row
        if self.count <= MAX_LISTED:
            self.listed.append((where, str(cause)[:MAX_CAUSE].replace("\0", "")))

    def lines(self) -> list[str]:
        more = [f"Only the first {MAX_LISTED:,} are listed."] if self.count > MAX_LISTED else []
        files_first = sorted(self.listed, key=lambda entry: (bool(entry[0].row), entry))
        return [f"{where}: {cause}" for where, cause in files_first] + more

    def refuse_if_any(self) -> None:
        if self.count:
            found = "1 problem was" if self.count == 1 else f"{self.count:,} problems were"
            raise Refusal("\n".join([f"Nothing was imported: {found} found.", *self.lines()]))
