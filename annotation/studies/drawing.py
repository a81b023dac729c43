"""Turns a study's design into its queue. The study's seed decides everything."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from lscd_core import sampling
from lscd_core.arrays import Ints
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Item, Study
from lscd_site.annotation.models.studies import MAIN_ROUND
from lscd_site.annotation.studies.designs import DESIGNS, Rng
from lscd_site.annotation.studies.plans import layers
from lscd_site.datasets.models import Word

COLUMNS = ("word_id", "usage_id", "other_id", "sense_id", "needed", "free", "seats", "position")
NEEDED, SEATS, POSITION = map(COLUMNS.index, ("needed", "seats", "position"))


def draw(study: Study, progress: Callable[[int, int], None]) -> Ints:
    """A row of COLUMNS for each item, in the queue's order. A missing id is 0."""
    rng = np.random.default_rng(study.seed)
    words = sorted(study.words.all(), key=lambda word: word.lemma)
    rng.shuffle(words)
    listed = defaultdict(list)
    for word_id, usage, other in () if DESIGNS[study.design].draw else study.listing.rows:
        listed[word_id].append((usage, other) if other else (usage,))
    earlier, parts = _earlier_rounds(study), [np.empty((0, len(COLUMNS)), dtype=np.int64)]
    for done, word in enumerate(words):
        progress(done, len(words))
        usages = np.array(listed[word.pk]) if listed else _sample(study, word, earlier, rng)
        if len(usages):
            parts.append(_rows(study, word, rng.permutation(usages)))
    rows = np.concatenate(parts)
    if study.mixed:
        rng.shuffle(rows)
    _assign(study, rows, rng)
    return rows[np.argsort(rows[:, POSITION])] if study.pilot else rows


def _earlier_rounds(study: Study) -> list[int]:
    return [study.previous.pk, *_earlier_rounds(study.previous)] if study.previous else []


def _sample(study: Study, word: Word, earlier: list[int], rng: Rng) -> Ints:
    design = DESIGNS[study.design]
    periods: dict[int | None, list[int]] = defaultdict(list)
    usages = word.usages.filter(excluded=False).values_list("identifier", "id", "period_id")
    for _identifier, pk, period in sorted(usages):
        periods[period].append(pk)
    if not (periods and design.draw):
        return np.empty(0, dtype=np.int64)
    asked = Item.objects.filter(study__in=earlier, word=word, owner=None)
    taken = {tuple(filter(None, row)) for row in asked.values_list("usage_id", "other_id")}
    return design.draw([*map(np.array, design.groups(periods))], study.size or 0, rng, taken)


def _rows(study: Study, word: Word, usages: Ints) -> Ints:
    """A usage's ratings stay together, so that its text is read once."""
    rated = KINDS[study.task].asks == "sense"
    senses = list(word.senses.values_list("id", flat=True)) if rated else [0]
    rows = np.zeros((len(usages) * len(senses), len(COLUMNS)), dtype=np.int64)
    rows[:, 0] = word.pk
    rows[:, 1 : 1 + usages.shape[1]] = np.repeat(usages, len(senses), axis=0)
    rows[:, 3] = np.tile(senses, len(usages))
    return rows


def _assign(study: Study, rows: Ints, rng: Rng) -> None:
    """The pilot and the overlap are random parts of all items."""
    people = 0 if study.everyone else study.enrolments.count()
    sizes = layers(study, len(rows), people)
    parts = np.split(rng.permutation(len(rows)), np.cumsum([count for count, _ in sizes[:-1]]))
    rows[:, POSITION] = MAIN_ROUND * bool(study.pilot) + np.arange(1, len(rows) + 1)
    rows[np.sort(parts[0]), POSITION] = np.arange(1, len(parts[0]) + 1)
    for part, (count, each) in zip(map(np.sort, parts), sizes, strict=True):
        rows[part, NEEDED : NEEDED + 2] = each
        if study.fixed:
            rows[part, SEATS] = sampling.deal(count, people, each, rng)
