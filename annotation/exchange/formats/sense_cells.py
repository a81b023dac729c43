"""How senses, answers and lists are spelled in a table's cells."""

import re
from collections.abc import Iterable, Mapping

from lscd_site.annotation.exchange.names import Names
from lscd_site.annotation.exchange.readers import MISSING
from lscd_site.annotation.kinds.senses import AMBIGUOUS, NONE

SENSE = "sense true_label label sense_label sense_id gold gold_label"
NO_ANSWER = (0,)
_WRITTEN = {0: "", AMBIGUOUS: "(ambiguous)", NONE: "(none)"}
_READ = dict.fromkeys([*MISSING, "-", "–", "?"], 0) | {"ambiguous": AMBIGUOUS}
_READ |= {text: value for value, text in _WRITTEN.items()}
_BETWEEN = re.compile(r"[|,;+]")


def joined(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def split(cell: str) -> list[str]:
    items = (item.strip() for item in re.findall(r"(?:\\[\\|]|[^|])+", cell))
    return [re.sub(r"\\([\\|])", r"\1", item) for item in items if item]


def sense_key(text: str) -> str:
    """A column of numbers with a gap in it is often saved as 1.0, 2.0."""
    return re.sub(r"^'?(\d+)(?:[.,]0+)?$", r"\1", text.strip())


def spelled(answer: tuple[int, ...], keys: Mapping[int, str]) -> str:
    return _WRITTEN[answer[0]] if answer[0] <= 0 else "|".join(keys[sense] for sense in answer)


def is_plain(cell: str) -> bool:
    """Whether the cell can only be one sense's key, whatever else the inventory has."""
    return cell.casefold() not in _READ and not _BETWEEN.search(cell)


def answer_in(cell: str, senses: Names) -> tuple[int, ...]:
    """A key of the inventory always means that sense. `|` parts several senses, and so does
    `,`, `;` or `+` between known keys."""
    key = sense_key(cell)
    if not is_plain(key) and not senses.find(key):
        if key.casefold() in _READ:
            return (_READ[key.casefold()],)
        parts = [part for part in map(sense_key, _BETWEEN.split(key)) if part]
        if parts and ("|" in key or all(map(senses.find, parts))):
            return tuple(sorted({senses.get(part) for part in parts}))
    return (senses.get(key),)
