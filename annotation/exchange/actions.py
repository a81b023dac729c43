import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import Path, PurePath

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.exchange.catalogue import datasets
from lscd_site.annotation.exchange.writing import FileNames
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import Job

KEEP_UPLOADS = timedelta(days=2)


def store_upload(files: list[UploadedFile]) -> str:
    """Keep files for a job. Returns the path of the one file, or of the folder with all."""
    folder, names, saved = f"uploads/{uuid.uuid4().hex}", FileNames(), ""
    for file in files:
        name = PurePath(file.name or "upload")
        if len(files) > 1 and name.suffix.lower() == ".zip":
            raise Refusal(_("Upload a zip on its own, without other files."))
        saved = default_storage.save(f"{folder}/{names.of(name.stem)}{name.suffix[:10]}", file)
    return saved if len(files) == 1 else folder


def stored(path: str) -> Path:
    """`path` is absolute, or came from `store_upload`."""
    if not (found := Path(settings.MEDIA_ROOT, path)).exists():
        raise Refusal(_("The files are no longer here. Please upload them again."))
    return found


def remove_old_uploads() -> None:
    oldest = (timezone.now() - KEEP_UPLOADS).timestamp()
    for folder in Path(settings.MEDIA_ROOT).glob("uploads/*"):
        with suppress(FileNotFoundError):  # Every worker sweeps.
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder)


def start_import(
    project: Project,
    user: User,
    files: list[UploadedFile],
    *,
    format: str = "",
    columns: Mapping[str, str] | None = None,
    preview: bool = False,
) -> Job:
    """Files that are uploaded together are imported together."""
    kind = "import-preview" if preview else "import"
    return enqueue(kind, project.pk, user, path=store_upload(files), format=format, columns=columns)


def follow_preview(
    previewed: Job, user: User, *, columns: Mapping[str, str] | None = None, preview: bool = False
) -> Job:
    """Import a preview's files, or preview them again. Without `columns`, its mapping holds."""
    stored(previewed.payload["path"])
    payload = previewed.payload | ({} if columns is None else {"columns": columns})
    return enqueue("import-preview" if preview else "import", previewed.project_id, user, **payload)


def start_fetch(project: Project, user: User, dataset: str) -> Job:
    return enqueue("fetch", project.pk, user, dataset=datasets.find(dataset).key)


def start_export(project: Project, user: User, format: str) -> Job:
    return enqueue("export", project.pk, user, format=format)
