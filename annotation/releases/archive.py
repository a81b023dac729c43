"""Seals a release's files in a zip, which is stored once and served as it is."""

import hashlib
import os
import shutil
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lscd_site.annotation.releases.layout import CHECKSUMS


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def pack(folder: Path, name: str, created: datetime, target: Path) -> None:
    """Add the checksums, and write the folder under `name` all the way to the disk."""
    files = sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
    )
    sums = "".join(f"{sha256(folder / file)}  {file}\n" for file in files)
    (folder / CHECKSUMS).write_bytes(sums.encode())
    with target.open("wb") as raw:
        with ZipFile(raw, "w") as archive:
            for file in [*files, CHECKSUMS]:
                entry = ZipInfo(f"{name}/{file}", created.timetuple()[:6])
                entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o100644 << 16
                entry.file_size = (folder / file).stat().st_size
                with (folder / file).open("rb") as source, archive.open(entry, "w") as packed:
                    shutil.copyfileobj(source, packed)
        raw.flush()
        os.fsync(raw.fileno())
