"""Template filters, available on every page."""

import math

from django import template

register = template.Library()


@register.filter
def figure(value: float | str | None, digits: int = 2) -> str:
    """A measurement, or a dash where it is undefined."""
    if not isinstance(value, int | float) or math.isnan(value):
        return "–"
    return f"{value:z.{digits}f}".replace("-", "−")
