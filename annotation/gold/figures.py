"""Figures as they are stored and sent."""

import math
from typing import SupportsFloat


def stored(figure: SupportsFloat) -> float | None:
    """JSON has no nan, so an undefined figure is None."""
    return None if math.isnan(figure) else float(figure)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
