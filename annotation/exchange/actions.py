import uuid

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import get_valid_filename

from lscd_site.accounts.models import User
from lscd_site.datasets.models import Project
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import Job


def start_import(project: Project, user: User, files: list[UploadedFile], format: str) -> Job:
    """Files that are uploaded together are imported together."""
    folder = f"uploads/{uuid.uuid4().hex}"
    saved = [
        default_storage.save(f"{folder}/{get_valid_filename(file.name or '')[-200:]}", file)
        for file in files
    ]
    path = saved[0] if len(saved) == 1 else folder
    return enqueue("import", project.pk, user, path=path, format=format, upload=folder)


def start_export(project: Project, user: User, format: str) -> Job:
    return enqueue("export", project.pk, user, format=format)
