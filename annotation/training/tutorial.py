"""The tutorial: its examples, an annotator's tries, and the marking."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.models import Annotator, Enrolment, Study
from lscd_site.annotation.training.models import Example, Trial
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal

MAX_EXAMPLES = 500
FIELDS = ("lemma", "usages", "gloss", "options")
"""What makes two examples the same question."""


def is_right(task: str, given: int, expected: int) -> bool:
    """On the scale, careful people differ by a step, so the right half of it is enough."""
    if not KINDS[task].graded or not given or not expected:
        return given == expected
    return (given > 2) == (expected > 2)


def options(example: Example) -> list[Option]:
    if KINDS[example.task].graded:
        return KINDS[example.task].options(0)
    senses = [Option(n, str(n) if n < 10 else "", g) for n, g in enumerate(example.options, 1)]
    return [*senses, Option(0, "0", _("Cannot decide"))]


@transaction.atomic
def store(project: Project, task: str, examples: Sequence[dict[str, Any]]) -> int:
    """Add the examples that are new, and say how many."""
    known = list(project.examples.filter(task=task).values_list(*FIELDS))
    new = []
    for fields in examples:
        example = Example(project=project, task=task, **fields)
        _check_label(example, example.label)
        if (question := tuple(getattr(example, name) for name in FIELDS)) not in known:
            known.append(question)
            new.append(example)
        if len(known) > MAX_EXAMPLES:
            raise Refusal(_("A tutorial can have at most %s examples.") % MAX_EXAMPLES)
    return len(Example.objects.bulk_create(new))


def remove(example: Example) -> None:
    project, task = example.project, example.task
    needing = project.studies.filter(task=task, pass_mark__isnull=False).first()
    if needing and project.examples.filter(task=task).count() == 1:
        raise Refusal(_("The study “%s” has a tutorial, which needs an example.") % needing)
    example.delete()


def forgive(annotator: Annotator) -> None:
    """Give an annotator their tries anew."""
    annotator.trials.filter(score__isnull=False).update(forgiven=True)


@dataclass(frozen=True)
class Standing:
    passed: bool
    tries_left: int
    finished: list[Trial]
    current: Trial | None

    @property
    def attempt(self) -> int:
        """The number of the try that is under way, or comes next."""
        return len(self.finished) + 1

    @property
    def score(self) -> float | None:
        return self.finished[-1].score if self.finished else None


def standing(enrolment: Enrolment) -> Standing:
    study = enrolment.study
    trials = list(Trial.objects.filter(annotator=enrolment.annotator_id, task=study.task))
    finished = [trial for trial in trials if trial.score is not None]
    return Standing(
        enrolment.passed or any((t.score or 0) >= (study.pass_mark or 0) for t in finished),
        max(study.tries - sum(not trial.forgiven for trial in finished), 0),
        finished,
        next((trial for trial in trials if trial.score is None), None),
    )


def barrier(enrolment: Enrolment) -> str | None:
    """Notes a pass on the enrolment, which spares later turns the look-up."""
    now = standing(enrolment)
    enrolment.passed = now.passed
    return None if now.passed else "tutorial" if now.tries_left else "failed"


def examples_of(study: Study) -> QuerySet[Example]:
    return Example.objects.filter(project=study.project_id, task=study.task)


def upcoming(enrolment: Enrolment, now: Standing) -> list[Example]:
    """The examples left in this try, in the annotator's own order."""
    examples = list(examples_of(enrolment.study))
    random.Random(f"{enrolment.annotator_id}:{now.attempt}").shuffle(examples)
    given = now.current.answers if now.current else {}
    # If a researcher removed all that were left, the last is shown again so that the try can end.
    return [example for example in examples if str(example.pk) not in given] or examples[-1:]


def mark(enrolment: Enrolment, trial: Trial, example: Example, label: int) -> None:
    """Record an answer. Only the first counts, because the right one is shown after it."""
    _check_label(example, label)
    trial.answers.setdefault(str(example.pk), label)
    expected = {str(pk): x for pk, x in examples_of(enrolment.study).values_list("id", "label")}
    if expected.keys() <= trial.answers.keys():
        right = [is_right(example.task, trial.answers[pk], expected[pk]) for pk in expected]
        trial.score = 100 * sum(right) / len(right)
    trial.save()


def feedback(trial: Trial, example: Example) -> dict[str, Any]:
    """Of an example that was answered in this try."""
    given = trial.answers[str(example.pk)]
    return {
        "given": given,
        "expected": example.label,
        "right": is_right(example.task, given, example.label),
        "explanation": example.explanation,
    }


def _check_label(example: Example, label: int) -> None:
    if label not in [option.label for option in options(example)]:
        raise KINDS[example.task].unknown(label, options(example))
