"""A request for a run, the same from a form, the API or a file."""

import json
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from lscd_site.errors import Refusal
from lscd_site.modeling.engine.recipes import Grid
from lscd_site.modeling.engine.tasks import TASKS
from lscd_site.modeling.source import Selection


class Configuration(Selection):
    task: Literal[*TASKS]  # type: ignore[valid-type]
    model: str = Field(
        default="",
        max_length=300,
        description="A preset, a name on the Hugging Face hub, trained:PROJECT/NAME, or a folder.",
    )
    recipe: dict[str, Any] = Field(default={}, description="Changes to that model's recipe.")
    sweep: Grid | None = Field(default=None, description="Score a grid in place of one model.")
    name: str = Field(default="", max_length=200)


def read(path: Path) -> dict[str, Any]:
    """The values in a TOML file, or the configuration in an earlier run's metrics.json."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".json":
            return {**json.loads(text)["configuration"]}
        return tomllib.loads(text)
    except (KeyError, TypeError) as error:
        raise Refusal(f"{path.name} is not the metrics.json of a run with a recipe.") from error
    except ValueError as error:
        raise Refusal(f"{path.name}: {error}") from error


def overridden(values: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A file's values with the command line's on top. `--sweep` keeps the file's grid."""
    recipe = values.get("recipe")
    if "model" in given and isinstance(recipe, dict) and "model" in recipe:
        raise Refusal(
            f"The configuration's recipe already names the encoder {recipe['model']}. "
            "Change it there, or leave out --model."
        )
    return values | given | ({"sweep": values["sweep"]} if values.get("sweep") else {})
