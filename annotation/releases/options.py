"""What a researcher decides about a release. The page, the API and the command share it."""

import re
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.errors import Refusal

_COMMONS = "https://creativecommons.org"
LICENCES = {
    "CC0-1.0": f"{_COMMONS}/publicdomain/zero/1.0/",
    **{
        f"CC-{terms.upper()}-4.0": f"{_COMMONS}/licenses/{terms}/4.0/"
        for terms in ("by", "by-sa", "by-nd", "by-nc", "by-nc-sa", "by-nc-nd")
    },
}
"""By SPDX identifier."""
SPLIT_BY = {
    "word": gettext_lazy("By word: test on words that a model has never seen"),
    "instance": gettext_lazy("By usage: every word and period is in every part"),
}
SPLIT_OPTIONS = ("split_by", "dev", "test", "seed")
MAX_TEXT = 20_000


@dataclass(frozen=True)
class Options:
    name: str
    authors: list[str] = field(default_factory=list)
    licence: str = ""
    """Empty grants nothing beyond the `terms`: only its owners can license a dataset."""
    terms: str = ""
    sources: str = ""
    notes: str = ""
    url: str = ""
    comments: bool = False
    split_by: str = "word"
    dev: int = 10
    test: int = 20
    seed: int = 0
    min_agreement: float | None = None
    max_noise: float | None = None
    without: list[str] = field(default_factory=list)

    @property
    def shares(self) -> dict[str, int]:
        return {"train": 100 - self.dev - self.test, "dev": self.dev, "test": self.test}

    def check(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,48}[A-Za-z0-9])?", self.name):
            raise Refusal(
                _("Name the version like 1.0.0: up to 50 letters and digits, with . - _ between.")
            )
        if min(self.shares.values()) < 0:
            raise Refusal(_("Dev and test are percentages, and together at most 100."))
        if not 0 <= self.seed < 2**32:
            raise Refusal(_("The seed is a whole number from 0 to 4,294,967,295."))
        if self.min_agreement is not None and not -1 <= self.min_agreement <= 1:
            raise Refusal(_("The lowest agreement is a number from −1 to 1, such as 0.3."))
        if self.max_noise is not None and not 0 <= self.max_noise <= 1:
            raise Refusal(_("The highest share of noise is a number from 0 to 1, such as 0.2."))
        if max(map(len, (self.terms, self.sources, self.notes, "".join(self.authors)))) > MAX_TEXT:
            raise Refusal(_("Each text can have at most %s characters.") % f"{MAX_TEXT:,}")
        try:
            if self.url:
                URLValidator(["http", "https"])(self.url)
        except ValidationError:
            raise Refusal(_("Give the address in full, such as https://doi.org/10.…")) from None
