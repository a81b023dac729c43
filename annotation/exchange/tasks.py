import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.formats import FORMATS
from lscd_site.annotation.exchange.formats.base import Export
from lscd_site.annotation.exchange.importing import import_path
from lscd_site.datasets.activity.links import page_of_project
from lscd_site.datasets.models import Project
from lscd_site.jobs.registry import job
from lscd_site.jobs.runner import Attempt, Superseded


@job("import", _("Import"), link=page_of_project("project"))
def run_import(attempt: Attempt, path: str, format: str | None, upload: str = "") -> dict[str, Any]:
    """`path` is absolute, or lies in the stored folder `upload`, which is removed afterwards."""
    project = Project.objects.get(pk=attempt.job.project_id)
    try:
        return import_path(attempt, project, Path(settings.MEDIA_ROOT, path), format)
    except Superseded:
        upload = ""  # Another attempt may need it.
        raise
    finally:
        if upload:
            shutil.rmtree(Path(settings.MEDIA_ROOT, upload), ignore_errors=True)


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
