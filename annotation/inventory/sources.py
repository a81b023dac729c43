"""Where a sense is attested, and whether that admits it to the inventory.

A sense's sources are stored as they stand in files: `dictionary: OED (1990); corpus: COHA`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

MIN_USES = 5


class Kind(models.TextChoices):
    DICTIONARY = "dictionary", gettext_lazy("Dictionary")
    CROWDSOURCED = "crowdsourced", gettext_lazy("Crowdsourced")
    CORPUS = "corpus", gettext_lazy("Corpus")


WELL_KNOWN = {
    Kind.CROWDSOURCED: r"urban ?dictionary|ud|online slang dictionary|wiktionary|crowd-?sourced",
    Kind.CORPUS: r"corpus|c?coha|coca|bnc|twitter",
}
"""For a source that does not give its kind. Any other is taken for a dictionary."""
_SOURCE = re.compile(rf"(?i)(?:({'|'.join(Kind.values)}) ?: ?)?(.*?)(?: ?\(([^()]*)\))?")


class Source(NamedTuple):
    kind: str
    name: str
    date: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.name}" + (f" ({self.date})" if self.date else "")

    @property
    def title(self) -> str:
        return str(Kind(self.kind).label)


def parse(text: str) -> list[Source]:
    found = []
    # A comma parts two sources unless it stands inside a date or beside a stated kind.
    separator = r"[;|\n]" if ":" in text else r"[;|\n]|,(?![^()]{0,40}\))"
    for entry in re.split(separator, text):
        if (entry := " ".join(entry.split())) and (match := _SOURCE.fullmatch(entry)):
            kind, name, date = match.groups("")
            found.append(Source(kind.lower() or _kind_of(name), name, date))
    return found


def write(sources: Iterable[Source]) -> str:
    return "; ".join(map(str, dict.fromkeys(sources)))


def objections(text: str, uses: int) -> list[str]:
    """Why a sense with these sources and this many corpus uses fails BD-LSC's admission rule."""
    sources = parse(text)
    if not (crowd := [source for source in sources if source.kind == Kind.CROWDSOURCED]):
        return []
    found = []
    if len({source.name.casefold() for source in sources if source.kind != Kind.CORPUS}) < 2:
        found.append(_("Only %s lists it. It needs a second dictionary.") % crowd[0].name)
    if uses < MIN_USES:
        counts = {"uses": uses, "needed": MIN_USES}
        found.append(_("It has %(uses)s of the %(needed)s corpus uses that it needs.") % counts)
    return found


def _kind_of(name: str) -> str:
    known = (kind for kind, names in WELL_KNOWN.items() if re.search(rf"(?i)\b({names})\b", name))
    return next(known, Kind.DICTIONARY).value
