"""What the model commands' arguments share."""

from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from lscd_site.annotation.releases.layout import SPLITS
from lscd_site.modeling.engine.presets import PRESETS
from lscd_site.modeling.engine.recipes import Options


def add_model(parser: CommandParser) -> None:
    parser.add_argument(
        "--model",
        metavar="M",
        type=_model,
        help="a name on the Hugging Face hub, a folder, trained:PROJECT/NAME, or a preset: "
        + ", ".join(PRESETS),
    )


def _model(name: str) -> str:
    return str(Path(name).resolve()) if name not in PRESETS and Path(name).is_dir() else name


def add_selection(parser: CommandParser) -> None:
    parser.add_argument("--release", metavar="NAME", help="in place of the project as it is now")
    parser.add_argument("--split", choices=SPLITS, help="of the release")
    parser.add_argument("--words", metavar="LEMMA", nargs="+", help="only these")


def given(kind: type[Options], options: dict[str, Any]) -> dict[str, Any]:
    """The arguments that were given and are fields of some options."""
    return {name: options[name] for name in kind.model_fields if options.get(name) is not None}
