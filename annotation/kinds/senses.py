"""The sense of one usage. A label is a sense's id, 0 for cannot decide, or a negative answer.

A row has a `sense` only if it names exactly one, so such rows are the unambiguous instances.
"""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from itertools import product
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.annotation.kinds.base import Kind, Option, Row
from lscd_site.datasets.models import Sense, Word
from lscd_site.datasets.models.senses import PROPOSAL
from lscd_site.errors import Refusal

KEYS = "123456789qwrtyuiodjklzv"
"""Without the letters of the other answers and of the labelling page's commands."""
PREFIX = "x"
"""Starts the keys of two strokes, for the senses that KEYS does not reach."""
AMBIGUOUS, NONE, PROPOSE = -1, -2, -3
MAX_PROPOSALS = 1000


class Value(IntEnum):
    CANNOT_DECIDE = 0
    ONE = 1
    SEVERAL = 2
    AMBIGUOUS = 3
    NONE = 4


WITHOUT_SENSE = {0: Value.CANNOT_DECIDE, AMBIGUOUS: Value.AMBIGUOUS, NONE: Value.NONE}


def naming(senses: Iterable[int]) -> dict[str, Any]:
    """The fields of a label with these senses. No senses means none of these."""
    match sorted(set(senses)):
        case []:
            return {"value": Value.NONE.value, "sense_id": None, "several": ""}
        case [sense]:
            return {"value": Value.ONE.value, "sense_id": sense, "several": ""}
        case ids:
            several = ",".join(map(str, ids))
            return {"value": Value.SEVERAL.value, "sense_id": None, "several": several}


def named(row: Row) -> tuple[int, ...]:
    """The ids of the senses that a label or a rating names."""
    if row.sense_id:
        return (row.sense_id,)
    return tuple(map(int, row.several.split(","))) if row.several else ()


def answer(row: Row) -> tuple[int, ...]:
    """Equal for labels that say the same: the senses, or one of 0, AMBIGUOUS and NONE."""
    return named(row) or next((k,) for k, value in WITHOUT_SENSE.items() if value == row.value)


class Senses(Kind):
    question = gettext_lazy("Which sense does the highlighted word have here?")
    asks = "usage"
    graded = False

    def options(self, word_id: int) -> list[Option]:
        senses = Sense.objects.filter(word_id=word_id).values_list("id", "key", "gloss", "examples")
        keys = iter([*KEYS, *map("".join, product(PREFIX, KEYS))])
        return [
            *(
                Option(
                    pk,
                    next(keys, ""),
                    gloss or _("Sense %s") % name,
                    examples.partition("\n")[0],
                    combines=True,
                )
                for pk, name, gloss, examples in senses
            ),
            Option(AMBIGUOUS, "a", _("Ambiguous"), _("the text allows more than one reading")),
            Option(NONE, "n", _("None of these")),
            Option(PROPOSE, "p", _("Propose a missing sense"), asks=_("What does it mean here?")),
            Option(0, "0", _("Cannot decide")),
        ]

    def parse(
        self, label: int, word_id: int, also: Sequence[int] = (), comment: str = ""
    ) -> dict[str, Any]:
        """Any sense that the word ever had is accepted, since an answer can be long under way.

        PROPOSE stores the proposed sense, so call this in the transaction that stores the label.
        """
        if not also and label in WITHOUT_SENSE:
            return self.fields(label)
        if not also and label == PROPOSE:
            return self.fields(self._propose(word_id, comment))
        chosen = {label, *also}
        if chosen & {*WITHOUT_SENSE, PROPOSE}:
            raise Refusal(_("Only senses can be chosen together."))
        known = Sense.ever.filter(word_id=word_id).values_list("id", flat=True)
        if unknown := chosen - set(known):
            raise self.unknown(min(unknown), self.options(word_id))
        return naming(chosen)

    def fields(self, label: int) -> dict[str, Any]:
        if label in WITHOUT_SENSE:
            return naming([]) | {"value": WITHOUT_SENSE[label].value}
        return naming([label])

    def label(self, row: Row) -> int:
        return answer(row)[0]

    def also(self, row: Row) -> list[int]:
        return list(answer(row)[1:])

    def describe(self, row: Row, options: list[Option]) -> Option:
        known = {option.label: option for option in options}
        gone = Option(self.label(row), "", _("A sense that is not in the inventory"))
        first, *others = (known.get(label, gone) for label in answer(row))
        return first._replace(text=" + ".join(option.text for option in (first, *others)))

    def slot(self, judgment: Any) -> Hashable:
        return judgment.usage_id

    def disagreement(self, judgments: Sequence[Row]) -> float:
        counts = Counter(map(answer, judgments))
        return min(1, 2 * (1 - max(counts.values()) / counts.total()))

    def check_words(self, words: Iterable[Word]) -> None:
        check_inventories(words)

    def _propose(self, word_id: int, comment: str) -> int:
        if not (gloss := " ".join(comment.split())):
            raise Refusal(_("Say in the comment what the missing sense means."))
        waiting = Sense.ever.filter(word_id=word_id, state=Sense.State.PROPOSED)
        known = {text.casefold(): pk for text, pk in waiting.values_list("gloss", "id")}
        if same := known.get(gloss.casefold()):
            return same
        if len(known) >= MAX_PROPOSALS:
            raise Refusal(_("This word has too many proposals that wait for an adjudicator."))
        key = PROPOSAL + secrets.token_hex(4)
        return Sense.ever.create(
            word_id=word_id, key=key, gloss=gloss, state=Sense.State.PROPOSED
        ).pk


def check_inventories(words: Iterable[Word]) -> None:
    ready = set(Sense.objects.filter(word__in=words).values_list("word_id", flat=True))
    if lacking := [word.lemma for word in words if word.pk not in ready]:
        raise Refusal(
            _("These words have no senses to choose from: %s. Add some on the Senses tab.")
            % ", ".join(lacking)
        )
