"""The order that people expect of names."""

import re

_EARLY = re.compile(r"\b(old|older|early|earlier|past|before|pre|ancient|historical)\b")
_LATE = re.compile(r"\b(new|newer|late|later|present|after|post|modern|recent|current)\b")


def natural(name: str) -> list[str | int]:
    """A sort key under which T2 comes before T10."""
    parts = re.split(r"(\d{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def chronological(period: str) -> tuple[list[int], int, list[str | int]]:
    """A sort key for periods: by their numbers, then by words such as old and new."""
    name = period.casefold().replace("_", " ")
    numbers = [int(n) for n in re.findall(r"(?:(?<![\w\s])-)?\d{1,18}", name)]
    return numbers[:1], bool(_LATE.search(name)) - bool(_EARLY.search(name)), natural(name)
