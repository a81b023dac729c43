import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.actions import stored
from lscd_site.annotation.exchange.catalogue import datasets
from lscd_site.annotation.exchange.catalogue.fetching import fetch
from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.annotation.exchange.formats.base import Export
from lscd_site.annotation.exchange.importing import import_path
from lscd_site.datasets.activity.links import page_of_project
from lscd_site.datasets.models import Project
from lscd_site.jobs.models import Job
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt


@job("import", _("Import"), link=page_of_project("project"))
def run_import(attempt: Attempt, path: str, **options: Any) -> dict[str, Any]:
    project = Project.objects.get(pk=attempt.job.project_id)
    return import_path(attempt, project, stored(path), **options)


def _preview_page(job: Job, slug: str) -> str:
    return (
        reverse("import", args=[slug])
        if job.foreground
        else reverse("import-preview", args=[slug, job.pk])
    )


@job("import-preview", _("Preview of an import"), link=_preview_page)
def run_preview(attempt: Attempt, **payload: Any) -> dict[str, Any]:
    return run_import(attempt, **payload, preview=True)


@job("fetch", _("Import of a published dataset"), link=page_of_project("project"))
def run_fetch(attempt: Attempt, dataset: str, **options: Any) -> dict[str, Any]:
    project = Project.objects.get(pk=attempt.job.project_id)
    return fetch(attempt, project, datasets.find(dataset), **options)


@job("export", _("Export"))
def run_export(attempt: Attempt, format: str, out: str | None = None) -> dict[str, Any]:
    """Write to the folder `out`, or else to a zip for download."""
    project = Project.objects.get(pk=attempt.job.project_id)
    with tempfile.TemporaryDirectory(dir=settings.LSCD_HOME) as temporary:
        name = f"{project.slug}-{format}"
        FORMATS[format].write(Export(attempt, project, Path(temporary, name)))
        if out:
            shutil.copytree(Path(temporary, name), out, dirs_exist_ok=True)
            return {"summary": [f"Wrote {out}"]}
        attempt.progress("Packing")
        shutil.make_archive(str(attempt.job.folder / name), "zip", temporary, name)
    return {"file": f"{name}.zip"}
