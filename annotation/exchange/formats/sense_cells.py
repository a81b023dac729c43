"""How senses, answers and lists are spelled in a table's cells."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from lscd_site.annotation.exchange.names import Names
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.readers import MISSING, Row
from lscd_site.annotation.exchange.usages import SPREADSHEET_ERRORS
from lscd_site.annotation.kinds.senses import AMBIGUOUS, NONE

SENSE = "sense true_label label sense_label sense_id gold gold_label"
NO_ANSWER = (0,)
_WRITTEN = {0: "", AMBIGUOUS: "(ambiguous)", NONE: "(none)"}
_READ = dict.fromkeys([*MISSING, "-", "–", "?"], 0) | {"ambiguous": AMBIGUOUS}
_READ |= {text: value for value, text in _WRITTEN.items()}
_GAPS = {"NA", "NaN", "nan", "N/A", "n/a", "NULL"}
_BETWEEN = re.compile(r"[|,;+]")


def joined(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def split(cell: str) -> list[str]:
    items = (item.strip() for item in re.findall(r"(?:\\[\\|]|[^|])+", cell))
    return [re.sub(r"\\([\\|])", r"\1", item) for item in items if item]


@lru_cache(maxsize=1024)
def sense_key(text: str) -> str:
    """A column of numbers with a gap in it is often saved as 1.0, 2.0."""
    number = re.fullmatch(r"'?(\d+)(?:[.,]0+)?(?:[Ee]\+00)?", text := text.strip())
    return unicodedata.normalize("NFKC", number[1]) if number else text


def name_in(row: Row, field: str) -> str:
    """A period or a sense that must be there, and not what a program writes for a gap."""
    name = row.need(field)
    if name in SPREADSHEET_ERRORS or name in _GAPS:
        raise Problem(f"the {field} is “{name}”, which stands for a missing value")
    return name


def spelled(answer: tuple[int, ...], keys: Mapping[int, str]) -> str:
    return _WRITTEN[answer[0]] if answer[0] <= 0 else "|".join(keys[sense] for sense in answer)


def is_plain(cell: str) -> bool:
    """Whether the cell can only be one sense's key, whatever else the inventory has."""
    return cell.casefold() not in _READ and not _BETWEEN.search(cell)


def answer_in(cell: str, senses: Names) -> tuple[int, ...]:
    """A key of the inventory always means that sense. `|` parts several senses, and so does
    `,`, `;` or `+` between known keys."""
    key = sense_key(cell)
    if key in SPREADSHEET_ERRORS and key.casefold() not in _READ:
        raise Problem(f"the sense is {key}, a spreadsheet’s error")
    if not is_plain(key) and not senses.find(key):
        if key.casefold() in _READ:
            return (_READ[key.casefold()],)
        parts = [part for part in map(sense_key, _BETWEEN.split(key)) if part]
        if parts and ("|" in key or all(map(senses.find, parts))):
            return tuple(sorted({senses.get(part) for part in parts}))
    return (senses.get(key),)
