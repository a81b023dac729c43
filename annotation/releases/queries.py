"""Reading releases. Whatever is read here comes from the frozen zip, never from the project."""

import json
from typing import Any
from zipfile import ZipFile

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lscd_site.annotation.releases import layout
from lscd_site.annotation.releases.models import Release
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal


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
    return [split for split in layout.SPLITS if split in release.manifest["rows"]["usages"]]


def rows(release: Release, table: str, split: str | None = None) -> list[dict[str, Any]]:
    """A table of `layout.TABLES` as plain rows, whole or for one split. Unknown values are None.

    The manifest has the `periods` in order and the gold's `settings`. This loads Arrow, so call
    it in jobs and not in pages.
    """
    from pyarrow import parquet

    found = []
    with _open(release) as archive:
        for part in release.manifest["rows"].get(table, {}):
            if split in (None, part):
                with archive.open(f"{release.folder}/{layout.table_path(table, part)}") as file:
                    found += parquet.read_table(file).to_pylist()
    return found


def profiles(release: Release) -> dict[str, Any]:
    """By lemma, a summary of each word's gold and evidence."""
    with _open(release) as archive:
        return json.loads(archive.read(f"{release.folder}/{layout.PROFILES}"))


def _open(release: Release) -> ZipFile:
    return ZipFile(release.path)
