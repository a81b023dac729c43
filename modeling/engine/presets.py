"""Recipes by name. A new one is a line here."""

from dataclasses import dataclass

from lscd_site.modeling.engine.recipes import SYSTEMS, Recipe
from lscd_site.modeling.engine.tasks import CHANGE_TASKS, SENSE_TASKS, TASKS


@dataclass(frozen=True)
class Preset:
    label: str
    recipe: Recipe
    tasks: frozenset[str] = frozenset(TASKS)

    def suits(self, task: str) -> bool:
        return task in self.tasks and task in SYSTEMS[self.recipe.system]


DEFAULT = Recipe(
    text=("raw", "lemma"), layers=(-2, -1), standardise=True, form_discount=0.3, smoothing=0.15
)
_LAST_FOUR = Recipe(layers=(-4, -3, -2, -1), clustering="kmeans")
_MARKED = Recipe(mark_target=True, pooling="sentence")

PRESETS = {
    "default": Preset("XLM-R, recommended settings", DEFAULT),
    "standardised": Preset("XLM-R, standardised", Recipe(layers=(-2,), standardise=True)),
    "plain": Preset("XLM-R, plain", Recipe()),
    "transport": Preset("XLM-R, optimal transport", DEFAULT.but(measure="transport"), CHANGE_TASKS),
    "clusters": Preset(
        "XLM-R, correlation clusters", DEFAULT.but(measure="jsd", binary="clusters"), CHANGE_TASKS
    ),
    "kmeans": Preset(
        "XLM-R, k-means", _LAST_FOUR.but(measure="jsd", binary="clusters"), CHANGE_TASKS | {"wsi"}
    ),
    "xl-lexeme": Preset("XL-LEXEME", _MARKED.but(model="pierluigic/xl-lexeme")),
    "xl-durel": Preset("XL-DURel", _MARKED.but(model="sachinn1/xl-durel")),
    "ngrams": Preset("N-grams with logistic regression", Recipe(system="ngrams")),
    "majority": Preset("Baseline: commonest sense", Recipe(system="majority")),
    "frequency": Preset("Baseline: change in frequency", Recipe(system="frequency")),
    "random": Preset("Baseline: random", Recipe(system="random")),
}


def default_for(task: str) -> str:
    """The name of the best general preset that suits a processor."""
    return "ngrams" if task in SENSE_TASKS else "default"
