"""Stages an import's senses."""

from functools import cache
from typing import TYPE_CHECKING, Any

from lscd_site.annotation.exchange.names import MAX_NAME, Names
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.datasets.models import Sense
from lscd_site.datasets.ordering import natural

if TYPE_CHECKING:
    from lscd_site.annotation.exchange.loader import Loader

MAX_SENSES = 500
DESCRIPTION = ["gloss", "extra", "examples", "register", "category", "sources"]


class SenseStage:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._names: dict[int, Names] = {}
        self.described: dict[int, dict[str, Any]] = {}
        self._ends = cache(lambda word: Fates.among(Sense.ever.filter(word=word)).ends)

    def __call__(self, word: int) -> Names:
        """Every sense that the word ever had, by key."""
        if word not in self._names:
            self._names[word] = Names(Sense, "key", self._loader.create, MAX_SENSES, word_id=word)
        return self._names[word]

    def describe(
        self, word: int, key: str, gloss: str, extra: dict[str, str], **fields: str
    ) -> None:
        """`fields` are those of DESCRIPTION."""
        for name in ("register", "category"):
            if len(fields.get(name, "")) > MAX_NAME:
                raise Problem(f"the {name} is over {MAX_NAME} characters long")
        description = {"gloss": gloss, "extra": extra, **fields}
        if self.described.setdefault(self(word).get(key), description)["gloss"] != gloss:
            raise Problem(f"the sense “{key}” has another gloss in an earlier row")

    def check_in_use(self, word: int, sense: int) -> None:
        """A merged sense will do, as its labels follow it."""
        if sense in self(word).new:
            return
        if (end := self._ends(word).get(sense)) and end.state != Sense.State.IN_USE:
            raise Problem(f"the sense “{end.key}” is {end.state}, and not in the inventory")

    def settle(self) -> None:
        """Finish the new senses. Stored ones get what they lack, on publishing."""
        loader, completed = self._loader, []
        for word, names in self._names.items():
            if not names.ids:
                continue
            loader.remarks += names.settle()
            senses = list(Sense.with_staged.filter(pk__in=names.ids.values()))
            completed += [s for s in senses if s.pk not in names.new and self._complete(s)]
            new = sorted((s for s in senses if s.pk in names.new), key=lambda s: natural(s.key))
            first = 1 + max(sense.position for sense in senses)
            with loader.attempt.publishing():
                for position, sense in enumerate(new, first):
                    described = self.described.get(sense.pk, {})
                    Sense.with_staged.filter(pk=sense.pk).update(position=position, **described)
                    loader.changed_words.add(word)
            loader.added["sense"] += len(new)
        loader.added["sense description"] = len(completed)
        loader.when_publishing.append(lambda: Sense.with_staged.bulk_update(completed, DESCRIPTION))

    def _complete(self, sense: Sense) -> bool:
        given = self.described.get(sense.pk, {})
        if given.get("gloss") and sense.gloss and given["gloss"].split() != sense.gloss.split():
            self._loader.notes["Senses that kept their stored gloss, not the file’s"] += 1
        lacking = [name for name, value in given.items() if value and not getattr(sense, name)]
        for name in lacking:
            setattr(sense, name, given[name])
        return bool(lacking)
