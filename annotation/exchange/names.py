"""Finds a project's words, periods, senses and annotators by name, and stages the new ones."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from lscd_site.annotation.exchange.problems import Problem
from lscd_site.datasets.models import Staged

MAX_NAME = 200


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


class Names:
    def __init__(
        self, model: type[Staged], field: str, create: Callable[..., Any], limit: int, **scope: Any
    ) -> None:
        self._model, self._field, self._create = model, field, create
        self._limit, self._scope = limit, scope
        stored = model.with_staged.filter(batch__published=True, **scope)
        self.ids: dict[str, int] = dict(stored.values_list(field, "id"))
        self._folded = {name.casefold(): pk for name, pk in self.ids.items()}
        self.new: dict[int, Counter[str]] = defaultdict(Counter)
        """The staged rows, with how often each spelling came."""

    def find(self, name: str) -> int | None:
        """By the exact name, or else in another letter case."""
        return (
            self.ids.get(name)
            or self.ids.get(tidy(name))
            or self._folded.get(tidy(name).casefold())
        )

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
            self.ids[name] = self._folded[name.casefold()] = pk
            self.new[pk][name] = 0
        if pk in self.new:
            self.new[pk][name] += 1
        return pk

    def settle(self) -> list[str]:
        """Give each new row its commonest spelling, and say which spellings were read as one."""
        notes = []
        for pk, spellings in self.new.items():
            if len(spellings) > 1:
                best, *others = sorted(spellings, key=lambda name: (-spellings[name], name))
                self._model.with_staged.filter(pk=pk).update(**{self._field: best})
                notes.append(f"Read {', '.join(others)} as {best}.")
        return notes
