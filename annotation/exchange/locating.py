"""Which word and usages a row means, where its file does not say so outright."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import PurePosixPath

from django.db.models.fields.json import KT

from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.readers import Row
from lscd_site.datasets.models import Usage

SYSTEM = "identifier_system"
"""The DURel tool's own number for a usage."""


class Locator:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._candidates = cache(self._words_near)
        self._owners = cache(self._index)
        self.system_identifiers = cache(self._system_identifiers)

    def word(self, row: Row, identifier: str = "") -> int:
        """By the row's lemma, its file's or folder's name, or else a usage that it names."""
        if lemma := row.cells.get("lemma", "").strip():
            return self._loader.known_word(lemma)
        words = self._candidates(row.table.path)
        if len(words) == 1:
            return next(iter(words))
        owners = self._owners(words).get(identifier, []) if identifier else []
        if len(owners) == 1:
            return owners[0]
        if identifier and not owners:
            raise Problem(f"no usage has the identifier “{identifier}”")
        raise Problem("it is not clear which word this row is about. Add a column “lemma”")

    def _words_near(self, path: PurePosixPath) -> frozenset[int]:
        loader = self._loader
        for name in (path.stem, path.stem.rpartition("_")[0]):  # bank, or bank_judgments
            if word := loader.words.find(name):
                beside = loader.folders.get(path.parent)
                if not beside or word in beside:
                    return frozenset([word])
        if beside := loader.folders.get(path.parent) or self._by_folder_name.get(path.stem):
            return frozenset(beside)
        word = loader.words.find(path.parent.name)
        return frozenset([word] if word else loader.words.ids.values())

    @cached_property
    def _by_folder_name(self) -> dict[str, set[int]]:
        return {folder.name: words for folder, words in self._loader.folders.items()}

    def _index(self, words: Iterable[int]) -> dict[str, list[int]]:
        owners = defaultdict(list)
        for word in words:
            for identifier in {*self._loader.usages.known(word), *self.system_identifiers(word)}:
                owners[identifier].append(word)
        return owners

    def _system_identifiers(self, word: int) -> dict[str, str]:
        usages = Usage.with_staged.filter(word=word, extra__has_key=SYSTEM)
        found = usages.annotate(system=KT(f"extra__{SYSTEM}")).values_list("system", "identifier")
        return {str(system).strip(): identifier for system, identifier in found}
