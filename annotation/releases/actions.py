import tempfile
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.releases import archive, queries
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.options import Options
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import Job
from lscd_site.jobs.runner import Attempt


def start_release(project: Project, user: User, options: Options) -> Job:
    _check(project, options)
    return enqueue("release", project.pk, user, **asdict(options))


def freeze(attempt: Attempt, project: Project, options: Options) -> Release:
    from lscd_site.annotation.releases.building import build  # Keeps Arrow out of the web process.

    if made := queries.releases_of(project).filter(job=attempt.job).first():
        return made  # By an attempt that died before it could say so.
    _check(project, options)
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.MEDIA_ROOT) as temporary:
        folder, packed = Path(temporary, "files"), Path(temporary, "release.zip")
        manifest = build(attempt, project, options, folder)
        created = datetime.fromisoformat(manifest["created"])
        attempt.progress("Packing")
        archive.pack(folder, manifest["folder"], created, packed)
        release = Release(
            project=project,
            job=attempt.job,
            name=options.name,
            created=created,
            sha256=archive.sha256(packed),
            size=packed.stat().st_size,
            manifest=manifest,
        )
        release.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with attempt.publishing():
                release.save()
                packed.replace(release.path)
        except IntegrityError:
            raise _taken(options) from None
    return release


def _check(project: Project, options: Options) -> None:
    options.check()
    if queries.releases_of(project).filter(name__iexact=options.name).exists():
        raise _taken(options)
    if not project.words.exists():
        raise Refusal(_("There is nothing to release yet. Import usages first."))
    known = project.words.filter(lemma__in=options.without).values_list("lemma", flat=True)
    if unknown := sorted(set(options.without) - set(known)):
        raise Refusal(_("These are not words of the project: %s.") % ", ".join(unknown))


def _taken(options: Options) -> Refusal:
    message = _("Version %s exists, and a release never changes. Give the new one another name.")
    return Refusal(message % options.name)
