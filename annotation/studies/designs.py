"""How a study's items are drawn from one word's usages."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from lscd_core import sampling
from lscd_core.arrays import Ints
from lscd_site.annotation.models import Task


@dataclass(frozen=True)
class Design:
    task: Task
    title: Any
    count: Callable[[list[int], int], int]
    """The number of items, from the usages per period and the study's `size`."""
    draw: Callable[[list[Ints], int, np.random.Generator], Ints]
    """The items, a row of one or two usage ids each, from the usage ids per period."""
    sized: bool = True


def _share(periods: list[int], percent: int) -> int:
    return math.ceil(sampling.pair_count(sum(periods)) * min(percent, 100) / 100)


def _draw_share(periods: list[Ints], percent: int, rng: np.random.Generator) -> Ints:
    return sampling.within(np.concatenate(periods), _share([*map(len, periods)], percent), rng)


def _groups(periods: list[int], n: int) -> int:
    within = sum(min(n, sampling.pair_count(size)) for size in periods)
    return within + sum(min(n, a * b) for a, b in combinations(periods, 2))


def _draw_usages(periods: list[Ints], n: int, rng: np.random.Generator) -> Ints:
    return np.concatenate([rng.permutation(usages)[:n] for usages in periods])[:, None]


DESIGNS = {
    "all": Design(
        Task.PAIRS,
        _("All pairs"),
        lambda periods, _: _share(periods, 100),
        lambda periods, _, rng: _draw_share(periods, 100, rng),
        sized=False,
    ),
    "share": Design(Task.PAIRS, _("A random n percent of all pairs"), _share, _draw_share),
    "groups": Design(
        Task.PAIRS,
        _("n pairs within each period and n across each two (EARLIER, LATER, COMPARE)"),
        _groups,
        sampling.per_group,
    ),
    "matched": Design(
        Task.PAIRS,
        _("n pairs across each two periods, using no usage twice"),
        lambda periods, n: sum(min(n, a, b) for a, b in combinations(periods, 2)),
        sampling.matched,
    ),
    "usages": Design(
        Task.SENSES,
        _("All usages"),
        lambda periods, _: sum(periods),
        lambda periods, _, rng: np.concatenate(periods)[:, None],
        sized=False,
    ),
    "sample": Design(
        Task.SENSES,
        _("n usages from each period"),
        lambda periods, n: sum(min(n, size) for size in periods),
        _draw_usages,
    ),
}
