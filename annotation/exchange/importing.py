"""An import: all or nothing, with every problem reported, and harmless to repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lscd_site.annotation.exchange.formats import COMMON_READERS, FORMATS
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.exchange.readers import Reader
from lscd_site.annotation.exchange.sources import Source, sources
from lscd_site.annotation.exchange.tables import Table, tables
from lscd_site.datasets.models import Project
from lscd_site.datasets.staging import staging
from lscd_site.jobs.runner import Attempt

DERIVED = {"presence.tsv", "changes.tsv"}
"""Gold that our own exports hold. It is computed again."""


def import_path(attempt: Attempt, project: Project, path: Path, format: str | None) -> list[str]:
    """Import a file, folder or zip, and say what was added."""
    formats = [FORMATS[format]] if format else FORMATS.values()
    readers = [*COMMON_READERS, *(reader for each in formats for reader in each.readers)]
    with sources(path) as files, staging(attempt, project) as batch:
        loader = Loader(attempt, project, batch, {file.path for file in files})
        plan, skipped = _recognise(loader, _preferred(files), readers)
        if not plan and not loader.problems.count:
            for where, cause in skipped or [(Where(path.name), "there is no table to import")]:
                loader.problems.add(where, cause)
        for done, (reader, source, name) in enumerate(sorted(plan, key=lambda s: s[0].stage)):
            with _opened(loader, source, readers) as found:
                table = next(table for table in found if table.name == name)
                for row in reader.rows(table, loader.problems):
                    if row.where.row % 1000 == 2:
                        attempt.progress(f"Reading {row.where}", done, len(plan))
                    try:
                        reader.read(loader, row)
                    except Problem as problem:
                        loader.problems.add(row.where, problem)
            loader.flush()
        return loader.publish() + [f"Skipped {where}: {cause}." for where, cause in skipped[:20]]


def _preferred(files: list[Source]) -> list[Source]:
    """A WUG release may hold several clusterings, of which `clusters/opt` is the final one."""
    if not any(file.path.parent.match("clusters/opt") for file in files):
        return files
    return [
        file
        for file in files
        if not file.path.parent.match("clusters/*") or file.path.parent.name == "opt"
    ]


def _recognise(
    loader: Loader, files: list[Source], readers: list[Reader]
) -> tuple[list[tuple[Reader, Source, str]], list[tuple[Where, str]]]:
    """The reader of each table, and the tables that are none of our business."""
    plan, skipped = [], []
    for done, source in enumerate(files):
        loader.attempt.progress("Looking at the files", done, len(files))
        with _opened(loader, source, readers) as found:
            for table in found:
                reader = max(readers, key=lambda reader: _fit(reader, table.header))
                missing = reader.missing(table.header)
                named = [r for r in readers if source.path.stem.casefold() in r.files]
                if not missing and not (named and reader.stage != named[0].stage):
                    plan.append((reader, source, table.name))
                elif source.path.name in DERIVED:
                    continue
                elif named or len(reader.match(table.header)) > 2:
                    loader.problems.add(Where(table.name), _lacking((named or [reader])[0], table))
                else:
                    skipped.append((Where(table.name), _lacking(reader, table)))
    return plan, skipped


def _fit(reader: Reader, header: list[str]) -> tuple[int, int]:
    found = reader.match(header)
    missing = len(reader.required.keys() - found.keys())
    return len(found) - missing, -missing


def _lacking(reader: Reader, table: Table) -> str:
    has = ", ".join(name.strip()[:40] for name in table.header[:20] if name.strip())
    if not has:
        return "the file is empty"
    if not reader.match(table.header):
        return f"no column is one that we know. Its first row has: {has}"
    needs = " and ".join(f"“{name}”" for name in reader.missing(table.header))
    return f"as {reader.title} it lacks the column {needs}. It has: {has}"


@contextmanager
def _opened(loader: Loader, source: Source, readers: list[Reader]) -> Iterator[list[Table]]:
    """A file that cannot be read is one more problem, and has no tables."""

    def score(row: list[str]) -> int:
        return max(len(reader.match(row)) for reader in readers)

    entered = False
    try:
        with tables(source, score) as found:
            entered = True
            yield found
    except Problem as problem:
        loader.problems.add(Where(str(source.path)), problem)
        if not entered:
            yield []
