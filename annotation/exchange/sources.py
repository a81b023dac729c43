"""The files in what the user gave us: one file, a folder or a zip."""

import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from lscd_site.errors import Refusal

MAX_UPLOAD_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 8 * 1024**3
MAX_FILES = 100_000
TEXT_SUFFIXES = {".csv", ".tsv", ".tab", ".txt"}
WORKBOOK_SUFFIXES = {".xlsx", ".xls", ".ods"}
NOT_DATA = {"__MACOSX", "data_joint", "stats", "graphs", "plots", "guidelines"}
"""Folders without usages or labels of their own. Published statistics are never a source."""


@dataclass(frozen=True)
class Source:
    path: PurePosixPath
    """Within the import, in NFC."""
    open: Callable[[], IO[bytes]]


@contextmanager
def sources(path: Path, within: str = "") -> Iterator[list[Source]]:
    """`within` limits a zip to the folders of that name."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        yield _tables([_source(f.relative_to(path).as_posix(), _opener(f)) for f in files])
    elif path.suffix.lower() == ".zip":
        with _archive(path) as archive:
            part = f"/{within}/" if within else ""
            files_in = [e for e in archive.infolist() if not e.is_dir() and part in e.filename]
            yield _tables([_source(e.filename, partial(archive.open, e)) for e in files_in])
    else:
        yield [_source(path.name, _opener(path))]


def _source(name: str, opener: Callable[[], IO[bytes]]) -> Source:
    return Source(PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/"))), opener)


def _opener(path: Path) -> Callable[[], IO[bytes]]:
    return lambda: path.open("rb")


def _archive(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise Refusal(f"{path.name}: this is not a zip file, or it is damaged.") from error
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        archive.close()
        raise Refusal(f"{path.name}: it is locked with a password. Zip the files without one.")
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
        archive.close()
        raise Refusal(f"{path.name}: it unpacks to over {MAX_UNPACKED_BYTES // 1024**3} GiB.")
    return archive


def _tables(found: list[Source]) -> list[Source]:
    if len(found) > MAX_FILES:
        raise Refusal(f"There are {len(found):,} files, and the limit is {MAX_FILES:,}.")
    tables = [source for source in found if _is_table(source.path)]
    if any(source.path.parent.match("clusters/opt") for source in tables):
        # A WUG release may hold several clusterings, of which this is the final one.
        folders = ((source, source.path.parent) for source in tables)
        tables = [
            s for s, folder in folders if not folder.match("clusters/*") or folder.name == "opt"
        ]
    return sorted(tables, key=lambda source: source.path)


def _is_table(path: PurePosixPath) -> bool:
    folders = path.parts[:-1]
    if folders[-2:-1] == ("data",):  # data/<lemma>/, and a lemma may be "stats".
        folders = folders[:-1]
    hidden = any(part.startswith((".", "~$")) for part in path.parts)
    known = path.suffix.lower() in TEXT_SUFFIXES | WORKBOOK_SUFFIXES
    return known and not hidden and NOT_DATA.isdisjoint(folders)
