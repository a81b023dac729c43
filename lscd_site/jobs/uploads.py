"""Files that were uploaded for one job."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from lscd_site.jobs.runner import Superseded


@contextmanager
def consuming(upload: str) -> Iterator[None]:
    """Remove the stored folder `upload`, if one is named, when the job is through with it."""
    try:
        yield
    except Superseded:
        upload = ""  # Another attempt may need it.
        raise
    finally:
        if upload:
            shutil.rmtree(Path(settings.MEDIA_ROOT, upload), ignore_errors=True)
