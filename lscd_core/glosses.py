"""Glosses that are worded alike, and so may describe one sense."""

import re
from collections.abc import Sequence
from itertools import combinations

ALIKE = 0.55


def alike(glosses: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of every two glosses that share most of their wording, the closest first."""
    grams = [_trigrams(gloss) for gloss in glosses]
    scores = {
        (i, j): 2 * len(a & b) / (len(a) + len(b))
        for (i, a), (j, b) in combinations(enumerate(grams), 2)
        if a and b
    }
    return sorted((pair for pair in scores if scores[pair] >= ALIKE), key=lambda p: -scores[p])


def _trigrams(gloss: str) -> set[str]:
    """Letter trigrams forgive endings and word order in any language. Short words say little."""
    words = re.findall(r"\w+", gloss.casefold())
    padded = [f" {word} " for word in [word for word in words if len(word) > 3] or words]
    return {word[start : start + 3] for word in padded for start in range(len(word) - 2)}
