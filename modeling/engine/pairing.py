"""Which pairs of a word's usages a model is asked about."""

import zlib

import numpy as np

from lscd_core.arrays import Ints
from lscd_core.measures import pairs as drawing
from lscd_site.modeling.engine.data import ModelError, Word
from lscd_site.modeling.engine.recipes import MAX_PAIRS, Recipe

AUTO_PAIRS = 50_000


def generator(word: Word, recipe: Recipe) -> np.random.Generator:
    """Random numbers that do not depend on which other words are in the run."""
    return np.random.default_rng([recipe.seed, zlib.crc32(word.lemma.encode())])


def among(word: Word, recipe: Recipe, groups: list[Ints], *, across: bool = False) -> Ints:
    """The recipe's pairs of the usages in some periods, or with `across` only between two."""
    if recipe.pair_sample in ("annotated", "list"):
        group = np.full(len(word.usages), -1)
        for number, members in enumerate(groups):
            group[members] = number
        pairs = judged(word) if recipe.pair_sample == "annotated" else _listed(word, recipe)
        first, second = group[pairs].T
        return pairs[(first >= 0) & (second >= 0) & ((first != second) | (not across))]

    rng = generator(word, recipe)
    if recipe.pair_sample == "downsampled":
        size = min(map(len, groups))
        groups = [np.sort(rng.choice(members, size, replace=False)) for members in groups]
    members = np.concatenate(groups)
    total = len(groups[0]) * len(groups[1]) if across else len(members) * (len(members) - 1) // 2
    count = {"auto": AUTO_PAIRS, "random": recipe.pair_count}.get(recipe.pair_sample, total)
    refuse_too_many(word, count)
    if across:
        return members[drawing.random_compare_pairs(len(groups[0]), len(groups[1]), count, rng)]
    return members[drawing.random_pairs(len(members), count, rng)]


def for_wic(word: Word, recipe: Recipe, periods: int) -> Ints:
    if recipe.pair_sample == "auto" and len(judged(word)):
        recipe = recipe.but(pair_sample="annotated")
    groups = by_period(word)
    if recipe.pair_sample == "downsampled" and len(groups) > 1:
        groups.pop(-1, None)  # A few usages without a period must not shrink the periods.
    if recipe.pair_group == "all":
        return among(word, recipe, [*groups.values()])
    if recipe.pair_group == "compare":
        spans = [[groups[a], groups[b]] for a, b in word.period_pairs()]
        found = [among(word, recipe, two, across=True) for two in spans]
    else:
        period = 0 if recipe.pair_group == "earlier" else periods - 1
        found = [among(word, recipe, [groups[period]])] if period in groups else []
    return np.concatenate([np.empty((0, 2), np.int64), *found])


def by_period(word: Word) -> dict[int, Ints]:
    return {p: np.flatnonzero(word.periods == p) for p in np.unique(word.periods).tolist()}


def judged(word: Word) -> Ints:
    return np.empty((0, 2), np.int64) if word.graph is None else word.graph.pairs


def refuse_too_many(word: Word, count: int) -> None:
    if count > MAX_PAIRS:
        raise ModelError(
            f"“{word.lemma}” would need {count:,} pairs, and the limit is {MAX_PAIRS:,}. "
            "Choose random pairs, or a measure on vectors."
        )


def _listed(word: Word, recipe: Recipe) -> Ints:
    position = {usage.identifier: i for i, usage in enumerate(word.usages)}
    try:
        pairs = [
            (position[a], position[b]) for lemma, a, b in recipe.pair_list if lemma == word.lemma
        ]
    except KeyError as error:
        raise ModelError(f"pair_list: “{word.lemma}” has no usage {error.args[0]}.") from error
    return np.unique(np.sort(np.array(pairs, dtype=np.int64).reshape(-1, 2)), axis=0)
