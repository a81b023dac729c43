"""The models that a user may name: presets, the hub's, those trained here, and folders.

The user is None on the command line, which may do everything.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lscd_core.measures.transport import NotConverged
from lscd_site.accounts.models import User
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal
from lscd_site.modeling.engine.data import ModelError
from lscd_site.modeling.engine.presets import DEFAULT, PRESETS
from lscd_site.modeling.engine.recipes import Recipe
from lscd_site.modeling.models import TrainedModel

HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
INSTALL = 'pip install "lscd-workbench[models]"'


@contextmanager
def refusing() -> Iterator[None]:
    """Pass the engine's errors on to the user."""
    try:
        yield
    except (ModelError, NotConverged) as error:
        raise Refusal(str(error)) from error


def networks_installed() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def researched_by(user: User | None) -> QuerySet[Project]:
    if user is None or user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role__gte=Role.RESEARCHER)


def trained_for(user: User | None) -> QuerySet[TrainedModel]:
    finished = TrainedModel.objects.exclude(finished=None).select_related("project")
    return finished.filter(project__in=researched_by(user).values("pk"))


def choose(user: User | None, model: str, changes: dict[str, Any]) -> tuple[str, Recipe]:
    """A name for it and the recipe, with changes, for a preset or an encoder that the user may use.

    An encoder gets the settings that it was trained for, or else the recommended ones.
    """
    with refusing():
        if model in PRESETS:
            name, base = PRESETS[model].label, PRESETS[model].recipe
        elif model.startswith(TrainedModel.PREFIX):
            trained = _trained(user, model)
            name, base = trained.name, Recipe.of(trained.recipe).but(model=model, revision=None)
        else:
            own = (preset.recipe for preset in PRESETS.values() if preset.recipe.model == model)
            name, base = Path(model).name, next(own, DEFAULT).but(model=model)
        recipe = Recipe.of(base.model_dump() | changes)
    if recipe.runs_network:
        _check(user, recipe.model)
    return _name(name, base, recipe), recipe


def _name(name: str, base: Recipe, recipe: Recipe) -> str:
    """The closest of the base and the presets, followed by what differs from it."""
    known = [(name, base), *((preset.label, preset.recipe) for preset in PRESETS.values())]
    name, base = min(known, key=lambda entry: len(recipe.differences(entry[1])))
    changed = dict(recipe.differences(base))
    if "model" in changed:
        name = f"{Path(changed.pop('model')).name} in place of {name}"
    return "; ".join([name, *map(" ".join, changed.items())])[:200]


def located(recipe: Recipe) -> Recipe:
    """The recipe as the engine needs it, with a trained model's folder in place of its name."""
    if recipe.runs_network and recipe.model.startswith(TrainedModel.PREFIX):
        return recipe.but(model=str(_trained(None, recipe.model).folder))
    return recipe


def _trained(user: User | None, reference: str) -> TrainedModel:
    slug, _slash, name = reference.removeprefix(TrainedModel.PREFIX).partition("/")
    if found := trained_for(user).filter(project__slug=slug, name=name).first():
        return found
    raise Refusal(_("There is no model %s. Name one as trained:PROJECT/NAME.") % (reference))


def _check(user: User | None, encoder: str) -> None:
    if not networks_installed():
        raise Refusal(
            _("This model needs PyTorch and transformers. Install them with: %s") % (INSTALL)
        )
    if encoder.startswith(TrainedModel.PREFIX):
        _trained(user, encoder)
    elif not Path(encoder).is_absolute():
        if not HUB_NAME.fullmatch(encoder):
            raise Refusal(
                _(
                    "This is not a preset, a name on the Hugging Face hub or the full path of a "
                    "folder: “%(name)s”. The presets are: %(presets)s."
                )
                % {"name": encoder, "presets": ", ".join(PRESETS)}
            )
    elif user and not user.is_superuser:
        raise Refusal(_("Only the site’s admin may name a folder on the server as a model."))
    elif not Path(encoder).is_dir():
        raise Refusal(_("There is no folder %s.") % (encoder))
