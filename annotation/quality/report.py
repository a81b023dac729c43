"""The figures on a study's annotators and items, from one pass over its answers, word by word."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from statistics import fmean, median
from typing import Any

import numpy as np

from lscd_core import agreement
from lscd_core.arrays import Floats, Ints
from lscd_site.annotation.evidence import LABEL_FIELDS
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.kinds.senses import answer
from lscd_site.annotation.models import Annotator, Judgment, Lease, Study
from lscd_site.annotation.training.tutorial import is_right
from lscd_site.datasets.models import Sense

HARDEST = 20
HASTY_SECONDS = 2
ENOUGH_FOR_DRIFT = 20
FIELDS = (
    *LABEL_FIELDS,
    *("word_id", "item_id", "counts", "seconds"),
    *("item__original", "item__known__label"),
)
UNDECIDED = (0,)

type Label = tuple[int, ...]


@dataclass
class Person:
    labels: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    confusions: list[Ints] = field(default_factory=list)
    """For each word, their answers against each answer of the rest."""
    shared: list[tuple[int, float, float]] = field(default_factory=list)
    """For each item that the rest decided too: when, how many said the same, how much higher."""
    checks: list[bool] = field(default_factory=list)
    repeats: list[bool] = field(default_factory=list)


def compute(study: Study, progress: Callable[[int], None] = lambda done: None) -> dict[str, Any]:
    """As JSON, with annotators by id. An undefined figure is None."""
    tally, done = Tally(study), 0
    for rows in _by_word(study):
        tally.add(rows)
        progress(done := done + len(rows))
    return {
        "alpha": _defined(tally.alpha()),
        "compared": tally.compared,
        "people": {
            str(pk): figures(person, graded=tally.graded) for pk, person in tally.people.items()
        },
        "hardest": [{"item": -item, "judgments": ids} for _, item, ids in tally.hardest],
    }


def figures(person: Person, *, graded: bool) -> dict[str, Any]:
    if graded:
        together = agreement.spearman(sum(person.confusions, np.zeros((4, 4), dtype=int)))
    else:
        together = agreement.kappa(*person.confusions)
    shared, seconds = sorted(person.shared), person.seconds
    halves = [shared[: len(shared) // 2], shared[len(shared) // 2 :]]
    drifts = len(shared) >= ENOUGH_FOR_DRIFT
    early, late = (np.mean(half, axis=0) for half in halves) if drifts else ([math.nan] * 3,) * 2
    return {
        "labels": dict(person.labels),
        "seconds": median(seconds) if seconds else None,
        "hasty": fmean(s < HASTY_SECONDS for s in seconds) if seconds else None,
        "shared": len(shared),
        "agreement": _defined(together),
        "same_early": _defined(early[1]),
        "same_late": _defined(late[1]),
        "shift": _defined(late[2] - early[2]) if graded else None,
        "checks": len(person.checks),
        "checks_right": sum(person.checks),
        "repeats": len(person.repeats),
        "repeats_same": sum(person.repeats),
    }


def _by_word(study: Study) -> Iterator[list[Any]]:
    rows = Judgment.with_staged.filter(item__study=study, item__withdrawn=False)
    ordered = rows.order_by("word_id", "id").values_list(*FIELDS, named=True)
    for _, group in groupby(ordered.iterator(), attrgetter("word_id")):
        yield list(group)


class Tally:
    def __init__(self, study: Study) -> None:
        self.task, self.graded = study.task, KINDS[study.task].graded
        self.counting = set(Annotator.counting(study.project).values_list("id", flat=True))
        self.fates = Fates.among(Sense.ever.filter(word__project=study.project_id))
        leases = Lease.objects.filter(enrolment__study=study)
        self.asked_again = set(leases.values_list("enrolment__annotator", "item"))
        self.people: dict[int, Person] = defaultdict(Person)
        self.coincidences: list[Floats] = []
        self.compared = 0
        self.hardest: list[tuple[float, int, list[int]]] = []

    def add(self, rows: list[Any]) -> None:
        """One word's judgments, oldest first."""
        first = {(row.annotator_id, row.item_id): row for row in reversed(rows)}
        last = {(row.annotator_id, row.item_id): row for row in rows}
        standing = [row for key, row in last.items() if key not in self.asked_again]
        standing = standing if self.graded else self.fates.follow(standing)
        labels = {(row.annotator_id, row.item_id): self._label(row) for row in standing}
        items = defaultdict(list)
        for row in standing:
            person, key = self.people[row.annotator_id], (row.annotator_id, row.item_id)
            if first[key].seconds is not None:
                person.seconds.append(first[key].seconds)
            if row.counts:
                items[row.item_id].append((row.annotator_id, labels[key], first[key].id, row.id))
                person.labels[self._heading(labels[key])] += 1
            elif original := labels.get((row.annotator_id, row.item__original)):
                person.repeats.append(original == labels[key])
            elif row.item__known__label is not None:
                self._check(person, labels[key], row.item__known__label)
        self._compare({item: given for item, given in items.items() if len(given) > 1})

    def alpha(self) -> float:
        if self.graded:
            return agreement.alpha(sum(self.coincidences, np.zeros((4, 4))), level="ordinal")
        return agreement.alpha(*self.coincidences, level="nominal")

    def _label(self, row: Any) -> Label:
        return (row.value,) if self.graded else answer(row)

    def _heading(self, label: Label) -> str:
        """Senses differ from word to word, so their labels are counted by kind."""
        if self.graded or label[0] <= 0:
            return str(label[0])
        return "one" if len(label) == 1 else "several"

    def _check(self, person: Person, label: Label, expected: int) -> None:
        if not self.graded and (end := self.fates.ends.get(expected)):
            if end.state != Sense.State.IN_USE:
                return
            expected = end.pk
        person.checks.append(len(label) == 1 and is_right(self.task, label[0], expected))

    def _compare(self, items: dict[int, list[tuple[int, Label, int, int]]]) -> None:
        """Cannot decide is no answer here, as in the project's agreement."""
        used = {label for given in items.values() for _, label, _, _ in given} - {UNDECIDED}
        code = {
            label: n for n, label in enumerate([(1,), (2,), (3,), (4,)] if self.graded else used)
        }
        confusions: dict[int, Ints] = defaultdict(lambda: np.zeros((len(code),) * 2, dtype=int))
        ratings, hard = [], []
        for number, (item, given) in enumerate(items.items()):
            counted = [entry for entry in given if entry[0] in self.counting]
            decided = {who: code[label] for who, label, _, _ in counted if label != UNDECIDED}
            ratings += [(number, who, category) for who, category in decided.items()]
            self.compared += len(decided) > 1
            if spread := self._spread([label for _, label, _, _ in counted]):
                hard.append((spread, -item, [judgment for *_, judgment in counted]))
            for who, label, when, _ in given:
                rest = [category for other, category in decided.items() if other != who]
                if rest and label != UNDECIDED:
                    own = code[label]
                    for category in rest:
                        confusions[who][own, category] += 1
                    same = rest.count(own) / len(rest)
                    self.people[who].shared.append((when, same, own - sum(rest) / len(rest)))
        for who, confusion in confusions.items():
            self.people[who].confusions.append(confusion)
        if ratings:
            numbers, people, categories = np.array(ratings).T
            table = agreement.Ratings(numbers, people, categories, len(code))
            self.coincidences.append(table.coincidences())
        self.hardest = heapq.nlargest(HARDEST, self.hardest + hard)

    def _spread(self, labels: list[Label]) -> float:
        """The mean distance between two answers. Cannot decide is one step from any answer."""
        counts = Counter(labels).items()
        distance = sum(
            m * n * (abs(a[0] - b[0]) if self.graded and a[0] and b[0] else a != b)
            for a, m in counts
            for b, n in counts
        )
        return distance and distance / (len(labels) * (len(labels) - 1))


def _defined(figure: float) -> float | None:
    return None if math.isnan(figure) else float(figure)
