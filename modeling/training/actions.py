from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from pydantic import Field

from lscd_site.accounts.models import User
from lscd_site.annotation.releases.queries import release_named
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import State
from lscd_site.modeling import library, released
from lscd_site.modeling.engine.recipes import Training
from lscd_site.modeling.models import TrainedModel


class TrainingRequest(Training):
    name: str = Field(
        default="", pattern=r"^[A-Za-z0-9_-]{0,100}$", description="Numbered, if empty."
    )
    model: str = Field(
        default="default", max_length=300, description="The preset or encoder to start from."
    )
    release: str = Field(
        default="", description="Learn from its train split, and test on the rest."
    )
    projects: tuple[str, ...] = Field(
        default=(), max_length=100, description="Other projects to learn from as well."
    )


@library.refusing()
def create(project: Project, user: User | None, values: object) -> TrainedModel:
    """A model that waits to be trained, from the values of a `TrainingRequest`.

    It takes the place of one of that name whose training failed or was cancelled.
    """
    wish = TrainingRequest.of(values)
    recipe = library.choose(user, wish.model, {})[1]
    if recipe.system != "vectors":
        raise Refusal(_("Only an encoder that gives vectors can be trained."))
    if wish.release and not released.by_word(release_named(project, wish.release)):
        raise Refusal(_("This release is split by usage, so no word would be left to test on."))
    others = library.researched_by(user).filter(slug__in=wish.projects)
    if unknown := set(wish.projects) - {other.slug for other in others}:
        raise Refusal(_("You are not a researcher in a project “%s”.") % (min(unknown)))
    stem = "tuned" if wish.method == "judgments" else "adapted"
    name = wish.name or _unused(stem, project.trained_models.values_list("name", flat=True))
    try:
        with transaction.atomic():
            ended = (State.FAILED, State.CANCELLED)
            project.trained_models.filter(name=name, finished=None, job__state__in=ended).delete()
            model = project.trained_models.create(
                name=name,
                user=user,
                release=wish.release,
                recipe=recipe.model_dump(mode="json"),
                options=wish.model_dump(mode="json", include=set(Training.model_fields)),
            )
            model.sources.set([project, *others])
    except IntegrityError:
        raise Refusal(_("The project has a model named %s already.") % (name)) from None
    return model


@transaction.atomic
def start(project: Project, user: User, values: object) -> TrainedModel:
    model = create(project, user, values)
    model.job = enqueue("train", project.pk, user, model=model.pk)
    model.save(update_fields=["job"])
    return model


def _unused(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for n in range(1, len(names) + 2) if (name := f"{stem}-{n}") not in names)
