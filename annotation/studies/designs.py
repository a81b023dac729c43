"""How a study's items are drawn from one word's usages."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from lscd_core import sampling
from lscd_core.arrays import Ints
from lscd_core.sampling import Taken
from lscd_site.annotation.models import Task

type Rng = np.random.Generator

OF_PAIRS, OF_USAGES = (Task.PAIRS,), (Task.SENSES, Task.RATINGS)


@dataclass(frozen=True)
class Design:
    tasks: tuple[Task, ...]
    """The first is the default."""
    title: Any
    count: Callable[[list[int], int], int] | None = None
    """The number of items, from the usages per period and the study's `size`; None for a list."""
    draw: Callable[[list[Ints], int, Rng, Taken], Ints] | None = None
    """The items, a row of one or two usage ids each, from the usage ids per period."""
    sized: bool = False
    by_period: bool = False

    def groups[T](self, periods: dict[int | None, T]) -> list[T]:
        """Usages without a period are no period of their own, unless there is no other."""
        dated = [group for period, group in periods.items() if period is not None]
        return dated if self.by_period and dated else list(periods.values())


def _share(periods: list[int], percent: int) -> int:
    return math.ceil(sampling.pair_count(sum(periods)) * min(percent, 100) / 100)


def _draw_share(periods: list[Ints], percent: int, rng: Rng, taken: Taken) -> Ints:
    size = _share([*map(len, periods)], percent)
    return sampling.within(np.concatenate(periods), size, rng, taken)


def _groups(periods: list[int], n: int) -> int:
    within = sum(min(n, sampling.pair_count(size)) for size in periods)
    return within + sum(min(n, a * b) for a, b in combinations(periods, 2))


def _unused(periods: list[Ints], taken: Taken) -> list[Ints]:
    used = list(chain.from_iterable(taken))
    return [usages[~np.isin(usages, used)] for usages in periods]


def _draw_usages(periods: list[Ints], n: int | None, rng: Rng, taken: Taken) -> Ints:
    drawn = [rng.permutation(usages)[:n] for usages in _unused(periods, taken)]
    return np.concatenate(drawn)[:, None]


LIST, IMPORTED = "list", "imported"
DESIGNS = {
    "groups": Design(
        OF_PAIRS,
        _("n pairs within each period and n across each two (EARLIER, LATER, COMPARE)"),
        _groups,
        sampling.per_group,
        sized=True,
        by_period=True,
    ),
    "matched": Design(
        OF_PAIRS,
        _("n pairs across each two periods, using no usage twice"),
        lambda periods, n: sum(min(n, a, b) for a, b in combinations(periods, 2)),
        lambda periods, n, rng, taken: sampling.matched(_unused(periods, taken), n, rng),
        sized=True,
        by_period=True,
    ),
    "share": Design(
        OF_PAIRS, _("A random n percent of all pairs"), _share, _draw_share, sized=True
    ),
    "all": Design(
        OF_PAIRS,
        _("All pairs"),
        lambda periods, _: _share(periods, 100),
        lambda periods, _, rng, taken: _draw_share(periods, 100, rng, taken),
    ),
    "sample": Design(
        OF_USAGES,
        _("n usages from each period"),
        lambda periods, n: sum(min(n, size) for size in periods),
        _draw_usages,
        sized=True,
        by_period=True,
    ),
    "usages": Design(
        OF_USAGES,
        _("All usages"),
        lambda periods, _: sum(periods),
        lambda periods, _, rng, taken: _draw_usages(periods, None, rng, taken),
    ),
    IMPORTED: Design(OF_PAIRS, _("The pairs that were listed in imported files")),
    LIST: Design((*OF_PAIRS, *OF_USAGES), _("A list that you upload")),
}
