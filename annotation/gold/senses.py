"""A word's gold from sense labels, ratings of senses and presence marks."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import median
from typing import Any

from lscd_core import change, senses
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.figures import stored
from lscd_site.annotation.kinds.senses import NONE, answer
from lscd_site.annotation.models import Task, WordGold
from lscd_site.annotation.presence.cells import Cell, cells_of
from lscd_site.datasets.models import Period, Project

FITS, IDENTICAL = 3, 4
CANNOT_DECIDE = (0,)


def answers(evidence: Evidence) -> dict[int, tuple[int, ...]]:
    """Each usage's gold answer: the decision, or else the majority's, or else its ratings'."""
    found: dict[int, tuple[int, ...] | None] = _rated(evidence)
    for subject, judgments in evidence.by_subject.items():
        if subject.task == Task.SENSES and (
            votes := [vote for vote in map(answer, judgments) if vote != CANNOT_DECIDE]
        ):
            found[subject.usage_id] = senses.majority(votes)
    found |= {
        decision.usage_id: answer(decision) for decision in evidence.decisions_of(Task.SENSES)
    }
    return {
        usage: given
        for usage, given in found.items()
        if given and given != CANNOT_DECIDE
        if usage in evidence.index and usage not in evidence.reopened
    }


def labels(evidence: Evidence) -> dict[int, int]:
    """The gold sense of every unambiguous instance."""
    return {
        u: given[0] for u, given in answers(evidence).items() if len(given) == 1 and given[0] > 0
    }


def uses(evidence: Evidence, gold: dict[int, int]) -> Counter[int]:
    """Per sense, the usages that have it in gold or that prove its presence in a period."""
    found = {(sense, usage) for usage, sense in gold.items()}
    for (_, sense), cell in cells_of(evidence.marks).items():
        if cell.present:
            found |= {(sense, usage) for usage in cell.proof if usage in evidence.index}
    return Counter(sense for sense, _ in found)


def wic_pairs(evidence: Evidence, gold: WordGold) -> list[tuple[int, int, bool]]:
    """Two usage ids, and whether they have the same sense. The same gold gives the same pairs."""
    sense = dict(gold.labels)
    ids = [usage.id for usage in evidence.usages if usage.id in sense]
    limit = min(len(ids), senses.MAX_WIC_PAIRS)
    pairs = senses.wic_pairs([sense[usage] for usage in ids], limit=limit)
    return [(ids[i], ids[j], sense[ids[i]] == sense[ids[j]]) for i, j in pairs]


def _rated(evidence: Evidence) -> dict[int, tuple[int, ...] | None]:
    """The senses with a usage's best median rating, once no unrated sense can beat them."""
    given: dict[int, dict[int, dict[int, list[int]]]] = defaultdict(dict)
    for rating in evidence.judgments_of(Task.RATINGS):
        by_annotator = given[rating.usage_id].setdefault(rating.sense_id, defaultdict(list))
        if rating.value:
            by_annotator[rating.annotator_id].append(rating.value)
    found: dict[int, tuple[int, ...] | None] = {}
    for usage, asked in given.items():
        fit = {sense: median(map(median, by.values())) for sense, by in asked.items() if by}
        best = max(fit.values(), default=0)
        if best == IDENTICAL or (best and asked.keys() >= set(evidence.senses)):
            fitting = tuple(sorted(sense for sense in fit if fit[sense] == best >= FITS))
            found[usage] = fitting or (NONE,)
    return found


@dataclass
class _Sample:
    """A word's usages in one period."""

    minimum: int
    counts: Counter[int]
    usages: int = 0
    unlabelled: int = 0
    reopened: int = 0

    def state(self, sense: int, cell: Cell) -> dict[str, Any]:
        """A decision stands; then enough instances; then agreed marks; then too few instances."""
        count, marked = self.counts[sense], cell.present
        if marked is not None and (cell.decided or count < self.minimum):
            present, basis, among = marked, "decision" if cell.decided else "marks", self.usages
        elif not self.counts or count < self.minimum <= count + self.reopened:
            return {"sense": sense, "present": None, "basis": "", "among": 0, "weak": False}
        else:
            present, basis, among = count >= self.minimum, "labels", self.counts.total()
        weak = not present and among > 0 and senses.too_few(among, minimum=self.minimum)
        return {"sense": sense, "present": present, "basis": basis, "among": among, "weak": weak}

    def conflict(self, sense: int, cell: Cell, gold: dict[int, tuple[int, ...]]) -> str:
        """How the instance labels contradict the marks. Unlabelled usages contradict nothing."""
        count = self.counts[sense]
        if cell.present is False and count >= self.minimum:
            return "absent"
        if not cell.present or count >= self.minimum:
            return ""
        if self.usages > self.unlabelled and count + self.unlabelled < self.minimum:
            return "present"
        refuted = sum(gold.get(usage, (sense,)) != (sense,) for usage in cell.proof)
        return "proof" if refuted and len(cell.proof) - refuted < self.minimum else ""


def compute(
    project: Project, periods: list[Period], evidence: Evidence, gold: dict[int, int]
) -> dict[str, Any] | None:
    """`periods`, each with its `counts`, `present` senses and `cells`; `changes` for every two.

    `present` is None unless every sense is settled, and then so are its changes' `labels`.
    A cell's `among` is the number of usages that it rests on, and `weak` marks an absence for
    which that is too few.
    """
    if not gold and not evidence.marks:
        return None
    given, cells = answers(evidence), cells_of(evidence.marks)
    samples = {period.pk: _Sample(project.min_instances, Counter()) for period in periods}
    for usage in evidence.usages:
        if sample := samples.get(usage.period_id):
            sample.usages += 1
            sample.unlabelled += usage.id not in given
            sample.reopened += usage.id in evidence.reopened
            if usage.id in gold:
                sample.counts[gold[usage.id]] += 1
    parts = []
    for pk, sample in samples.items():
        states = [
            sample.state(sense, cells[pk, sense])
            | {"conflict": sample.conflict(sense, cells[pk, sense], given)}
            for sense in evidence.senses
        ]
        settled = states and all(state["present"] is not None for state in states)
        parts.append(
            {
                "period": pk,
                "usages": sample.usages,
                "counts": sorted(sample.counts.items()),
                "present": sorted(s["sense"] for s in states if s["present"]) if settled else None,
                "cells": states,
            }
        )
    changes = [_change(earlier, later) for earlier, later in combinations(parts, 2)]
    attested = sorted(uses(evidence, gold).items())
    return {"labelled": len(gold), "uses": attested, "periods": parts, "changes": changes}


def _change(*parts: dict[str, Any]) -> dict[str, Any]:
    found = senses.change(*(None if p["present"] is None else set(p["present"]) for p in parts))
    gained, lost = (sorted(found.gained), sorted(found.lost)) if found else ([], [])
    counts = [Counter(dict(part["counts"])) for part in parts]
    used = sorted(counts[0] | counts[1])
    weak = {cell["sense"] for part in parts for cell in part["cells"] if cell["weak"]}
    return {
        "period1": parts[0]["period"],
        "period2": parts[1]["period"],
        "labels": found.labels if found else None,
        "gained": gained,
        "lost": lost,
        "graded": stored(change.graded(*([count[sense] for sense in used] for count in counts))),
        "weak": sorted(weak.intersection(gained + lost)),
    }
