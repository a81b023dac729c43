"""The sense of one usage. A label is a sense's id, or 0 (no `sense`) for cannot decide."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, repeat
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.annotation.kinds.base import Kind, Option, Row
from lscd_site.datasets.models import Sense, Word
from lscd_site.errors import Refusal

KEYS = "123456789qwertyuiopadfjklzxvnm"
"""Without the letters that the labelling page uses for commands."""


class Senses(Kind):
    question = gettext_lazy("Which sense does the highlighted word have here?")

    def options(self, word_id: int) -> list[Option]:
        senses = Sense.objects.filter(word_id=word_id).values_list("id", "key", "gloss")
        return [
            *(
                Option(pk, key, gloss or _("Sense %s") % name)
                for (pk, name, gloss), key in zip(senses, chain(KEYS, repeat("")), strict=False)
            ),
            Option(0, "0", _("Cannot decide")),
        ]

    def fields(self, label: int) -> dict[str, Any]:
        return {"value": int(bool(label)), "sense_id": label or None}

    def label(self, row: Row) -> int:
        return row.sense_id or 0

    def slot(self, judgment: Any) -> Hashable:
        return judgment.usage_id

    def disagreement(self, judgments: Sequence[Row]) -> float:
        counts = Counter(map(self.label, judgments))
        return min(1, 2 * (1 - max(counts.values()) / counts.total()))

    def check_words(self, words: Iterable[Word]) -> None:
        ready = set(Sense.objects.filter(word__in=words).values_list("word_id", flat=True))
        if lacking := [word.lemma for word in words if word.pk not in ready]:
            raise Refusal(_("These words have no senses to choose from: %s.") % ", ".join(lacking))
