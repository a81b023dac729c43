"""Stages the pairs that an import lists."""

from functools import cache

from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.datasets import bulk

COLUMNS = ("word_id", "usage_id", "other_id", "name", "extra")


class PairStage:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._known = cache(self._stored)
        self._waiting: list[tuple[Where, int, tuple[str, ...], str, dict[str, str]]] = []

    def add(
        self, where: Where, word: int, pair: tuple[str, ...], name: str, extra: dict[str, str]
    ) -> None:
        self._waiting.append((where, word, pair, name, extra))
        if len(self._waiting) >= bulk.ROWS_AT_ONCE:
            self.finish()

    def finish(self) -> None:
        loader, rows = self._loader, []
        loader.usages.flush()
        for where, word, pair, name, extra in self._waiting:
            try:
                ids = loader.usages.ids_of(word, pair)
            except Problem as problem:
                loader.problems.add(where, problem)
                continue
            if ids and (key := hash((*ids, name))) not in self._known(word):
                self._known(word).add(key)
                rows.append((word, *ids, name, bulk.as_json(extra)))
        self._waiting = []
        if rows:
            with loader.attempt.publishing():
                bulk.insert(ListedPair, COLUMNS, rows, batch=loader.batch.pk)
            loader.added["listed pair"] += len(rows)

    def _stored(self, word: int) -> set[int]:
        return set(map(hash, ListedPair.objects.filter(word=word).values_list(*COLUMNS[1:4])))
