"""Relatedness of two usages on the DURel scale. `value` is 4 to 1, or 0 for cannot decide."""

from collections.abc import Hashable, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.annotation.kinds.base import Kind, Option, Row


class Pairs(Kind):
    question = gettext_lazy("How related are the meanings of the highlighted word?")

    def options(self, word_id: int) -> list[Option]:
        return [
            Option(4, "4", _("Identical"), _("the same meaning")),
            Option(3, "3", _("Closely related"), _("shades of one meaning")),
            Option(2, "2", _("Distantly related"), _("different, but linked")),
            Option(1, "1", _("Unrelated"), _("no link")),
            Option(0, "0", _("Cannot decide")),
        ]

    def fields(self, label: int) -> dict[str, Any]:
        return {"value": label, "sense_id": None}

    def label(self, row: Row) -> int:
        return row.value

    def slot(self, judgment: Any) -> Hashable:
        # A pair judged again in another study or file counts beside the earlier judgment.
        return judgment.item_id or -judgment.id

    def disagreement(self, judgments: Sequence[Row]) -> float:
        values = {judgment.value for judgment in judgments}
        if len(values) < 2:
            return 0
        decided = values - {0}
        return max(max(decided) - min(decided), 0.5) / 3
