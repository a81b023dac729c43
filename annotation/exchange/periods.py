"""Stages an import's periods."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lscd_site.annotation.exchange.names import Names
from lscd_site.datasets.models import Period, Project
from lscd_site.datasets.ordering import chronological

MAX_PERIODS = 100
_NUMBER = re.compile(r"-?\d{1,9}[.,]0+|\d(?:[.,]\d+)?E\+0\d")
_THOUSANDS = re.compile(r"([12])[,.\s](\d{3})")


@lru_cache(maxsize=MAX_PERIODS)
def plain(period: str) -> str:
    """Spreadsheets save the periods 1 and 1990 as 1.0, 1,990 or 1.99E+03."""
    if year := _THOUSANDS.fullmatch(period):
        return year[1] + year[2]
    return f"{float(period.replace(',', '.')):.10g}" if _NUMBER.fullmatch(period) else period


class Periods(Names):
    def __init__(self, project: Project, create: Callable[..., Any]) -> None:
        super().__init__(Period, "name", create, MAX_PERIODS, project=project)
        self._project = project
        self.positions: dict[int, int] = {}
        """Where a file states them."""

    def get(self, name: str, *, exact: bool = False, **fields: Any) -> int:
        return super().get(name if name in self.ids else plain(name), exact=exact, **fields)

    def order(self) -> str:
        """New periods go where their names suggest, unless the order was set by hand."""
        periods = list(self._project.periods.all())
        old = [period for period in periods if period.pk not in self.new]
        by_name = sorted(periods, key=lambda period: chronological(period.name))
        if [period for period in by_name if period in old] != old:
            by_name = old + [period for period in by_name if period not in old]
        if set(self.positions) == {period.pk for period in periods}:
            by_name.sort(key=lambda period: self.positions[period.pk])
        for position, period in enumerate(by_name):
            Period.objects.filter(pk=period.pk).update(position=position)
        return f"Periods, earliest first: {', '.join(period.name for period in by_name)}."
