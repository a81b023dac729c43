from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from django.utils.translation import gettext as _

from lscd_site.datasets.models import Word
from lscd_site.errors import Refusal


class Row(Protocol):
    """A judgment or a decision, as a model instance or as a named tuple."""

    id: int
    task: str
    usage_id: int
    other_id: int | None
    value: int
    sense_id: int | None
    several: str
    annotator_id: int


class Option(NamedTuple):
    label: int
    """What a client sends to choose it."""
    key: str
    text: str
    hint: str = ""
    combines: bool = False
    """Whether it may be chosen together with others that combine."""
    asks: str = ""
    """A prompt for text that must come with it, as the comment."""


class Kind(ABC):
    question: Any
    asks: Literal["pair", "usage", "sense"] = "pair"
    """What an item is about. `sense` is a usage together with one sense of its word."""
    graded = True
    """Whether the labels are the scale from 4 to 0."""

    @abstractmethod
    def options(self, word_id: int) -> list[Option]: ...

    @abstractmethod
    def fields(self, label: int) -> dict[str, Any]:
        """The `value` and `sense_id` that store a label."""

    @abstractmethod
    def label(self, row: Row) -> int:
        """The reverse of `fields`."""

    @abstractmethod
    def slot(self, judgment: Any) -> Hashable:
        """Among one annotator's judgments with the same slot, only the newest counts."""

    @abstractmethod
    def disagreement(self, judgments: Sequence[Row]) -> float:
        """How far apart the answers on one subject are, from 0 (not at all) to 1."""

    def check_words(self, words: Iterable[Word]) -> None:  # noqa: B027
        """Refuse words that cannot be asked about."""

    def parse(
        self, label: int, word_id: int, also: Sequence[int] = (), comment: str = ""
    ) -> dict[str, Any]:
        """The fields that store an answer. `also` has the labels chosen beside `label`."""
        options = self.options(word_id)
        if label not in [option.label for option in options]:
            raise self.unknown(label, options)
        if also:
            raise Refusal(_("Only one answer can be chosen here."))
        return self.fields(label)

    def also(self, row: Row) -> list[int]:
        """The labels that were chosen beside `label(row)`."""
        return []

    def describe(self, row: Row, options: list[Option]) -> Option:
        return next(option for option in options if option.label == self.label(row))

    @staticmethod
    def unknown(label: int, options: list[Option]) -> Refusal:
        allowed = ", ".join(f"{option.label} ({option.text})" for option in options)
        return Refusal(f"{label} is not a label here. Allowed: {allowed}.")
