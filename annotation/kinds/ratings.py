"""How well one sense fits one usage. `value` is 4 to 1, or 0 for cannot decide.

The `sense` is part of the question: a judgment takes it from its item.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.annotation.kinds.base import Kind, Option, Row
from lscd_site.annotation.kinds.senses import check_inventories
from lscd_site.datasets.models import Word


class Ratings(Kind):
    question = gettext_lazy("How close is this sense to the meaning of the highlighted word?")
    asks = "sense"

    def options(self, word_id: int) -> list[Option]:
        return [
            Option(4, "4", _("Identical"), _("this is its meaning")),
            Option(3, "3", _("Closely related"), _("a shade of this sense")),
            Option(2, "2", _("Distantly related"), _("different, but linked")),
            Option(1, "1", _("Unrelated"), _("no link")),
            Option(0, "0", _("Cannot decide")),
        ]

    def fields(self, label: int) -> dict[str, Any]:
        return {"value": label}

    def label(self, row: Row) -> int:
        return row.value

    def slot(self, judgment: Any) -> Hashable:
        # As with pairs, a rating from another study or file counts beside the earlier one.
        return judgment.item_id or -judgment.id

    def disagreement(self, judgments: Sequence[Row]) -> float:
        """Ratings are combined by their median, and so never wait for an adjudicator."""
        return 0

    def check_words(self, words: Iterable[Word]) -> None:
        check_inventories(words)
