"""What columns are called, and the user's say on those that have other names."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.tables import column_key
from lscd_site.errors import Refusal

LEMMA = "lemma word target_word target headword"
PERIOD = "grouping period time_period group time"
ANNOTATOR = "annotator annotator_name rater coder annotator_id rater_id coder_id worker_id"
JUDGMENT = "judgment judgement score rating"
TARGET = "indexes_target_token indices_target_token span target_span"


class Meaning(NamedTuple):
    title: Any
    names: str
    """The first is given to the column, with `{}` for its own name. The others then step back."""


MEANINGS = {
    "word": Meaning(_("The word"), LEMMA),
    "text": Meaning(_("The text of a usage"), "context text sentence usage example"),
    "period": Meaning(_("The period"), PERIOD),
    "id": Meaning(_("The identifier"), "identifier id"),
    "span": Meaning(_("The target’s position, such as 17:25"), TARGET),
    "date": Meaning(_("The date"), "date"),
    "sense": Meaning(_("The sense"), "sense true_label label"),
    "gloss": Meaning(_("The sense’s description"), "gloss definition meaning"),
    "sentence1": Meaning(_("The earlier sentence of a pair"), "sentence1_{}"),
    "sentence2": Meaning(_("The later sentence of a pair"), "sentence2_{}"),
    "scores": Meaning(_("One annotator’s judgments"), "judgment_by_{}"),
    "id1": Meaning(_("The first identifier of a pair"), "identifier1"),
    "id2": Meaning(_("The second identifier of a pair"), "identifier2"),
    "annotator": Meaning(_("The annotator’s name"), ANNOTATOR),
    "judgment": Meaning(_("The judgment"), JUDGMENT),
    "comment": Meaning(_("A comment"), "comment"),
    "ignore": Meaning(_("Nothing: leave it out"), "\0"),
}
IGNORED = MEANINGS["ignore"].names
_SYNONYMS = {
    "lemma": "word",
    "context": "text",
    "grouping": "period",
    "identifier": "id",
    "target": "span",
    "identifier1": "id1",
    "identifier2": "id2",
    "label": "judgment",
}


def described(field: str) -> str:
    """A reader's field, in the user's words."""
    if meaning := MEANINGS.get(_SYNONYMS.get(field, field)):
        return str(meaning.title)
    return str(_("Recognised: %s")) % field


class ColumnMap:
    """Renames the columns that the user has explained."""

    def __init__(self, given: Mapping[str, str]) -> None:
        if unknown := sorted(set(given.values()) - MEANINGS.keys()):
            raise Refusal(
                f"A column cannot hold “{unknown[0]}”. Choose from: {', '.join(MEANINGS)}."
            )
        self._given = {column_key(name): MEANINGS[meaning] for name, meaning in given.items()}
        self._names = {column_key(name): name for name in given}

    def apply(self, header: list[str]) -> list[str]:
        if not self._given:
            return header
        meanings = [self._given.get(column_key(name)) for name in header]
        taken = {name for meaning in meanings if meaning for name in meaning.names.split()}
        return [
            meaning.names.split()[0].format(name.strip())
            if meaning
            else f"original {name.strip()}"
            if column_key(name) in taken
            else name
            for name, meaning in zip(header, meanings, strict=True)
        ]

    def unused(self, headers: list[list[str]]) -> list[str]:
        present = {column_key(name) for header in headers for name in header}
        return [name for key, name in self._names.items() if key not in present]
