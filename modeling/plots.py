"""Charts as coordinates, which the template `modeling/chart.html` draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 62, 500, 16, 288


class Point(NamedTuple):
    x: float
    y: float
    title: str = ""
    link: str = ""
    label: str = ""
    """Written beside the point, unless an earlier label is in the way."""


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    start: float
    end: float

    def at(self, value: float) -> str:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{self.start + share * (self.end - self.start):.1f}"

    def marks(self) -> list[tuple[str, str]]:
        return [(self.at(tick), f"{tick:zg}".replace("-", "−")) for tick in self.ticks]


def _axis(values: Sequence[float], start: float, end: float) -> Axis:
    """Round ticks that span the values."""
    low, high = min(values), max(values)
    rough = (high - low or abs(high) or 1) / 7
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Axis([n * step for n in range(first, last + 1)], start, end)


def chart(
    title: str, x_label: str, y_label: str, series: dict[str, list[Point]], *, lines: bool
) -> dict[str, Any] | None:
    """None if there is no point to draw."""
    if not (points := [point for own in series.values() for point in own]):
        return None
    x = _axis([point.x for point in points], LEFT, RIGHT)
    y = _axis([point.y for point in points], BOTTOM, TOP)

    named: list[tuple[float, float]] = []

    def placed(point: Point) -> dict[str, Any]:
        across, down = float(x.at(point.x)), float(y.at(point.y))
        crowded = any(abs(across - a) < 110 and abs(down - b) < 15 for a, b in named)
        if label := "" if crowded else point.label:
            named.append((across, down))
        where = {"x": x.at(point.x), "y": y.at(point.y), "left": across > (LEFT + RIGHT) / 2}
        return point._asdict() | where | {"label": label}

    return {
        "title": title,
        "x_label": x_label,
        "y_label": y_label,
        "x_marks": x.marks(),
        "y_marks": y.marks(),
        "lines": lines,
        "series": {name: [*map(placed, own)] for name, own in series.items()},
    }
