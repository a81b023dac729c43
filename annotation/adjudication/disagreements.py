"""Keeps the adjudicators' queue in step with the evidence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from lscd_site.annotation.adjudication import effects
from lscd_site.annotation.adjudication.models import OpenCase, Rules
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Decision, Subject, Task, WordGold
from lscd_site.datasets import bulk
from lscd_site.datasets.models import Project

COLUMNS = (*Subject._fields, "effect", "priority", "decided", "majority")

type Found = dict[Subject, tuple[int, float, bool, bool]]


def find(evidence: Evidence, gold: WordGold) -> Found:
    """Undecided disagreements, and decisions that a later judgment has overtaken."""
    project = evidence.word.project
    rules, distances = Rules.of(project), {}
    for subject, judgments in evidence.by_subject.items():
        if subject.task == Task.SENSES and subject.usage_id in evidence.reopened:
            continue
        if decision := evidence.decisions.get(subject):
            if judgments[-1].id > decision.seen:
                distances[subject] = 1.0
        elif len(judgments) > 1 and (distance := _distance(project, rules, judgments)):
            distances[subject] = distance
    cases = {subject: evidence.by_subject[subject] for subject in distances}
    found: Found = {}
    for subject, effect in effects.estimate(evidence, gold, cases).items():
        decided = subject in evidence.decisions
        acceptable = not decided and majority(cases[subject]) is not None
        found[subject] = (effect.value, 2 * effect + distances[subject], decided, acceptable)
    return found


def majority(judgments: Sequence[Any]) -> tuple[int, ...] | None:
    """The labels that more than half of the annotators gave, unless that is “cannot decide”.

    Someone who answered in several rounds has one vote, and none if their answers differ.
    """
    kind, given = KINDS[judgments[0].task], defaultdict(set)
    for judgment in judgments:
        given[judgment.annotator_id].add((kind.label(judgment), *kind.also(judgment)))
    votes = Counter(answers.pop() for answers in given.values() if len(answers) == 1)
    return next((labels for labels, n in votes.items() if 2 * n > len(given) and any(labels)), None)


def _distance(project: Project, rules: Rules, judgments: Sequence[Any]) -> float:
    """From 0, where the rules see no disagreement, to 1."""
    kind = KINDS[judgments[0].task]
    decided = [judgment for judgment in judgments if kind.label(judgment)]
    counted = judgments if rules.undecided else decided
    if len({judgment.annotator_id for judgment in counted}) < 2:
        return 0
    if not (distance := kind.disagreement(counted)) or (not rules.outvoted and majority(counted)):
        return 0
    if counted[0].task == Task.PAIRS and len(counted) == len(decided):
        low, high = min(j.value for j in decided), max(j.value for j in decided)
        if rules.pairs == Rules.Pairs.THRESHOLD and not low < project.threshold <= high:
            return 0
        if rules.pairs == Rules.Pairs.TWO and high - low < 2:
            return 0
    return distance


def store(evidence: Evidence, found: Found) -> None:
    """Write only what differs. The caller holds the word's lock."""
    word = evidence.word
    since = Decision.objects.filter(
        word=word, id__gt=evidence.last_decision, word__revision__gt=word.revision, withdrawal=None
    )
    settled = set(since.values_list(*Subject._fields))
    wanted = [(*subject, *state) for subject, state in found.items() if subject not in settled]
    queued = {r[1:]: r[0] for r in OpenCase.objects.filter(word=word).values_list("id", *COLUMNS)}
    OpenCase.objects.filter(pk__in=[queued[row] for row in queued.keys() - set(wanted)]).delete()
    added = [row for row in wanted if row not in queued]
    bulk.insert(OpenCase, COLUMNS, added, word=word, project_id=word.project_id)
