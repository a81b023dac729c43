"""Reading releases. Whatever is read here comes from the frozen zip, never from the project."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils.translation import gettext as _

from lscd_site.annotation.releases import layout
from lscd_site.annotation.releases.archive import sha256
from lscd_site.annotation.releases.models import Release
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.models import ACTIVE, Job


def releases_of(project: Project) -> QuerySet[Release]:
    """Newest first."""
    return Release.objects.filter(project=project)


def release_named(project: Project, name: str) -> Release:
    if release := releases_of(project).filter(name=name).first():
        return release
    known = ", ".join(releases_of(project).values_list("name", flat=True)) or _("none yet")
    message = _("There is no release “%(name)s”. Releases: %(known)s.")
    raise Refusal(message % {"name": name, "known": known})


def splits_of(release: Release) -> list[str]:
    """Those of train, dev and test that have usages."""
    return [split for split in layout.SPLITS if split in release.manifest["rows"].get("usages", {})]


def overview(manifest: dict[str, Any]) -> dict[str, Any]:
    """The sizes that the datasheet and the release's page both show."""
    labels = manifest["labels"].values()
    return {
        "totals": {table: sum(splits.values()) for table, splits in manifest["rows"].items()},
        "sizes": {
            t: [splits.get(p, 0) for p in layout.PARTS] for t, splits in manifest["rows"].items()
        },
        "example": next(iter(manifest["rows"])),
        "label_count": sum(sum(counts.values()) for counts in labels),
        "model_count": sum(counts.get("model", 0) for counts in labels),
    }


def rows(
    release: Release, table: str, split: str | None = None, *, columns: list[str] | None = None
) -> list[dict[str, Any]]:
    """A table of `layout.TABLES` as plain rows, whole or for one split. Unknown values are None.

    The manifest has the `periods` in order and the gold's `settings`. This loads Arrow, so call
    it in jobs and not in pages.
    """
    from pyarrow import parquet

    found = []
    with _open(release) as archive:
        for part in layout.PARTS:
            if split in (None, part) and part in release.manifest["rows"].get(table, {}):
                with archive.open(f"{release.folder}/{layout.table_path(table, part)}") as file:
                    found += parquet.ParquetFile(file).read(columns).to_pylist()
    return found


def text(release: Release, name: str) -> str:
    """One of the release's files."""
    with _open(release) as archive:
        return archive.read(f"{release.folder}/{name}").decode()


def profiles(release: Release) -> dict[str, Any]:
    """By lemma, a summary of each word's gold and evidence."""
    return json.loads(text(release, layout.PROFILES))


def verified(release: Release) -> Path:
    """The zip, if it still has every byte that it was made with."""
    if not release.path.exists() or sha256(release.path) != release.sha256:
        raise _damaged(release)
    return release.path


def download(release: Release) -> FileResponse:
    file = verified(release).open("rb")
    return FileResponse(file, as_attachment=True, filename=f"{release.folder}.zip")


def under_way(project: Project) -> QuerySet[Job]:
    return Job.objects.filter(project_id=project.pk, kind="release", state__in=ACTIVE)


@contextmanager
def _open(release: Release) -> Iterator[ZipFile]:
    try:
        with ZipFile(release.path) as archive:
            yield archive
    except (FileNotFoundError, BadZipFile, zlib.error) as error:
        raise _damaged(release) from error


def _damaged(release: Release) -> Refusal:
    message = _("The file of release %s is missing or damaged. Restore it from a backup.")
    return Refusal(message % release.name)
