"""Targets that are marked in the text itself."""

import re

from lscd_site.datasets.spans import Span, parse_spans, segments

_MARKS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"<b><i>([^<]{1,200})</i></b>",
        r"<i><b>([^<]{1,200})</b></i>",
        r"<b>([^<]{1,200})</b>",
        r"(?<!\*)\*\*([^*\s](?:[^*]{0,200}[^*\s])?)\*\*(?!\*)",
    )
]


def unmark(text: str) -> tuple[str, list[Span]]:
    """The text without its marks, and what they marked. One text has one kind of mark."""
    for pattern in _MARKS:
        if len(parts := pattern.split(text)) > 1:
            spans, at = [], 0
            for number, part in enumerate(parts):
                if number % 2 and part.strip():
                    spans.append((at + len(part) - len(part.lstrip()), at + len(part.rstrip())))
                at += len(part)
            return "".join(parts), spans
    return text, []


def mark(context: str, target: str) -> str:
    parts = segments(context, parse_spans(target))
    return "".join(f"<b><i>{part}</i></b>" if n % 2 else part for n, part in enumerate(parts))
