import hashlib
import uuid
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs import actions as jobs
from lscd_site.jobs.models import Job
from lscd_site.modeling import library
from lscd_site.modeling.engine.presets import PRESETS, default_for
from lscd_site.modeling.models import Run, Work
from lscd_site.modeling.runs.configuration import Configuration
from lscd_site.modeling.source import Selection

MAX_UPLOAD_BYTES = 200 * 2**20


@library.refusing()
def create(project: Project, user: User | None, values: object) -> Run:
    """A run that has not started, from the values of a `Configuration`."""
    wish = Configuration.of(values)
    wish.check(project, wish.task)
    # Changes without a model to change start from the recipe's plain defaults.
    model = wish.model or ("plain" if wish.recipe else default_for(wish.task))
    name, recipe = library.choose(user, model, wish.recipe)
    recipe.check(wish.task)
    if model in PRESETS and not wish.recipe and not PRESETS[model].suits(wish.task):
        raise Refusal(_("“%s” is not meant for this task.") % name)
    if wish.sweep:
        if recipe.system != "vectors":
            raise Refusal(_("Only a model with vectors has layers to sweep."))
        for change in wish.sweep.variants(wish.task, recipe).values():
            recipe.but(**change)
        name = f"Sweep of {name}"
    return Run.objects.create(
        project=project,
        user=user,
        name=wish.name.strip() or name[:200],
        task=wish.task,
        recipe=recipe.model_dump(mode="json"),
        recipe_key=hashlib.sha256(
            recipe.model_dump_json(exclude={"revision"}).encode()
        ).hexdigest(),
        sweep=wish.sweep and wish.sweep.model_dump(mode="json"),
        selection=wish.model_dump(mode="json", include=set(Selection.model_fields)),
    )


@transaction.atomic
def start(project: Project, user: User, values: object) -> Run:
    run = create(project, user, values)
    resume(run, user)
    return run


@transaction.atomic
def resume(run: Run, user: User) -> None:
    """Go on with a run that failed or was cancelled. The usages that it had read are cached."""
    if Run.objects.select_for_update().get(pk=run.pk).state not in ("failed", "cancelled"):
        raise Refusal(_("This run is under way or done."))
    run.job = jobs.enqueue("run", run.project_id, user, run=run.pk)
    run.save(update_fields=["job"])


def cancel(work: Work) -> None:
    if work.job and not work.finished:
        jobs.cancel(work.job)


@transaction.atomic
def delete(work: Work) -> None:
    cancel(work)
    work.delete()


def start_rescoring(project: Project, user: User) -> Job:
    return jobs.enqueue("rescore", project.pk, user)


def start_upload(
    project: Project, user: User, *, file: UploadedFile, task: str, name: str, **chosen: Any
) -> Job:
    if (file.size or 0) > MAX_UPLOAD_BYTES:
        raise Refusal(_("The file is larger than %s MiB.") % (MAX_UPLOAD_BYTES // 2**20))
    folder = f"uploads/{uuid.uuid4().hex}"
    path = default_storage.save(f"{folder}/{get_valid_filename(file.name or '')[-200:]}", file)
    payload = {"path": path, "upload": folder, "task": task, "name": name, "selection": chosen}
    return jobs.enqueue("predictions", project.pk, user, **payload)
