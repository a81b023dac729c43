"""What a model reads, and the gold it is scored against."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lscd_core.arrays import Ints
from lscd_core.graph import Graph
from lscd_site.datasets.spans import bare

type Progress = Callable[[str, float], None]
"""Told the current stage and the share of it that is done. It may raise to stop the work."""


class ModelError(ValueError):
    """A model cannot do what was asked. The message is meant for the user."""


class Text(NamedTuple):
    """A context with its target's span in code points. An empty span means the whole context."""

    context: str
    start: int
    end: int


@dataclass(frozen=True)
class Usage:
    identifier: str
    period: int
    """A position in the dataset's periods, or -1 for none."""
    text: Text
    extra: Mapping[str, str] = field(default_factory=dict)
    cluster: int | None = None
    sense: str | None = None


@dataclass(frozen=True)
class GoldChange:
    """A word's gold for two periods; None where it is unknown."""

    graded: float | None = None
    compare: float | None = None
    binary: bool | None = None
    senses: str | None = None
    """NC, SA, SR or SA,SR."""
    sense_graded: float | None = None
    incomplete: bool = False
    """Whether so many usages are unjudged that `graded` and `binary` overstate the change."""


@dataclass(frozen=True)
class Word:
    lemma: str
    usages: list[Usage]
    graph: Graph | None = None
    """The judged pairs, as positions in `usages`."""
    changes: Mapping[tuple[int, int], GoldChange] = field(default_factory=dict)
    training: list[Usage] | None = None
    """Other usages to learn senses from. Without them, the word's own are cross-validated."""

    @cached_property
    def periods(self) -> Ints:
        return np.array([usage.period for usage in self.usages], dtype=np.int64)

    def period_pairs(self) -> Iterator[tuple[int, int]]:
        """Every two periods in which the word has usages, the earlier first."""
        return combinations(np.unique(self.periods[self.periods >= 0]).tolist(), 2)


@dataclass(frozen=True)
class Dataset:
    periods: list[str]
    words: list[Word]
    sense_minimum: int = 5
    """How many instances make a sense present in a period."""
    threshold: float = 2.5
    """The judgment from which a pair pulls its usages into one gold cluster."""
    from_senses: bool = False
    """Whether sense labels stand in for judged pairs: see `gold.completed`."""

    def period_of(self, usage: Usage) -> str:
        return self.periods[usage.period] if usage.period >= 0 else ""

    def grouping(self, first: int, second: int) -> str:
        return f"{self.periods[first]}_{self.periods[second]}"


def word_key(lemma: str) -> str:
    """What two datasets' names for one word have in common: `Plane` and `plane_nn` are alike."""
    return unicodedata.normalize("NFKC", bare(lemma)).casefold().strip()
