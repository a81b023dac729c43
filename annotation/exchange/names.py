"""Finds a project's words, periods, senses and annotators by name, and stages the new ones."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from lscd_site.annotation.exchange.problems import Problem
from lscd_site.datasets.models import Staged

MAX_NAME = 200


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.strip("\ufeff\u200b")).split())


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """Without the slips of typing: letter case, full-width letters, and a full stop at the end."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().removesuffix(".")


class Names:
    def __init__(
        self, model: type[Staged], field: str, create: Callable[..., Any], limit: int, **scope: Any
    ) -> None:
        self._model, self._field, self._create = model, field, create
        self._limit, self._scope = limit, scope
        stored = model.with_staged.filter(batch__published=True, **scope)
        self.ids: dict[str, int] = dict(stored.values_list(field, "id"))
        self._folded = {fold(name): pk for name, pk in self.ids.items()}
        self.new: dict[int, Counter[str]] = defaultdict(Counter)
        """The staged rows, with how often each spelling came."""
        self._lookalikes: list[str] = []

    def find(self, name: str) -> int | None:
        """By the exact name, or else in another spelling."""
        return self.ids.get(name) or self.ids.get(tidy(name)) or self._folded.get(fold(name))

    def get(self, name: str, *, exact: bool = False, **fields: Any) -> int:
        """Find or stage. With `exact`, another letter case is another name: Essen and essen."""
        name = name if name in self.ids else tidy(name)
        pk = self.ids.get(name) if exact else self.find(name)
        if pk is None:
            what = self._model._meta.verbose_name
            if len(name) > MAX_NAME:
                raise Problem(f"the {what} “{name[:40]}…” is over {MAX_NAME} characters long")
            if len(self.ids) >= self._limit:
                raise Problem(f"there are over {self._limit:,} {what}s. Is it the right column?")
            pk = self._create(self._model, **{self._field: name}, **self._scope, **fields).pk
            if self._folded.setdefault(fold(name), pk) != pk:
                self._lookalikes.append(name)
            self.ids[name] = pk
            self.new[pk][name] = 0
        if pk in self.new:
            self.new[pk][name] += 1
        return pk

    def settle(self) -> list[str]:
        """Give each new row its commonest spelling, and say which spellings were read as one."""
        notes = [
            f"Kept “{name}” apart from a name that differs only in letter case or a full stop."
            for name in self._lookalikes[:20]
        ]
        for pk, spellings in self.new.items():
            if len(spellings) > 1:
                best, *others = sorted(
                    spellings,
                    key=lambda name: (-spellings[name], name != fold(name), len(name), name),
                )
                self._model.with_staged.filter(pk=pk).update(**{self._field: best})
                notes.append(f"Read {', '.join(others)} as {best}.")
        return notes
