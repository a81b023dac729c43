"""Figures as they are stored and sent."""

import math
from typing import Any, SupportsFloat

from lscd_core.uncertainty.bootstrap import Interval


def stored(figure: SupportsFloat) -> float | None:
    """JSON has no nan, so an undefined figure is None."""
    return None if math.isnan(figure) else float(figure)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def ends(name: str, interval: Interval) -> dict[str, float | None]:
    return {f"{name}_low": stored(interval.low), f"{name}_high": stored(interval.high)}


def interval_in(figures: dict[str, Any], name: str) -> Interval:
    """The reverse of `ends`."""
    values = (figures.get(name + end) for end in ("", "_low", "_high"))
    return Interval(*(math.nan if value is None else value for value in values))
