"""Downloads a dataset of the catalogue, and imports it."""

import tempfile
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import Any

from django.conf import settings

from lscd_site.annotation.exchange.catalogue.datasets import Dataset
from lscd_site.annotation.exchange.importing import import_path
from lscd_site.annotation.exchange.sources import MAX_UPLOAD_BYTES
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt

TIMEOUT_SECONDS = 60


def fetch(attempt: Attempt, project: Project, dataset: Dataset, **options: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(dir=settings.LSCD_HOME) as folder:
        path = Path(folder, f"{dataset.name}.zip")
        try:
            _download(attempt, dataset.archive, path)
        except (OSError, HTTPException) as error:
            raise Refusal(
                f"{dataset.archive} could not be downloaded ({error}). "
                "Try again later, or download it yourself and import the file."
            ) from error
        result = import_path(attempt, project, path, within=dataset.folder, **options)
    if not options.get("preview"):
        with attempt.publishing():
            Project.objects.filter(pk=project.pk, language="").update(language=dataset.language)
            unnamed = Project.objects.filter(pk=project.pk, description="")
            unnamed.update(description=f"{dataset.key}. {dataset.credit}")
    return result | {"summary": [*result["summary"], dataset.credit]}


def _download(attempt: Attempt, url: str, path: Path) -> None:
    request = urllib.request.Request(url, headers={"User-Agent": "lscd-workbench"})
    with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as reply, path.open("wb") as file:
        total = reply.length or 0
        while chunk := reply.read(2**18):
            file.write(chunk)
            if max(total, file.tell()) > MAX_UPLOAD_BYTES:
                raise Refusal(f"{url} is over {MAX_UPLOAD_BYTES // 1024**3} GiB.")
            attempt.progress("Downloading", file.tell(), total)
        if file.tell() < total:
            raise ConnectionError("the connection broke off")
