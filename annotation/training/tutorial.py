"""The tutorial: its examples, an annotator's tries, and the marking."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.base import Option
from lscd_site.annotation.models import Annotator, Enrolment
from lscd_site.annotation.training.models import Example, Trial
from lscd_site.annotation.work import queue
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
    score: float | None
    """Of the last finished try."""
    trial: Trial | None
    """The try under way."""


def standing(enrolment: Enrolment) -> Standing:
    study = enrolment.study
    trials = list(Trial.objects.filter(annotator=enrolment.annotator_id, task=study.task))
    scores = [trial.score for trial in trials if trial.score is not None]
    used = sum(trial.score is not None and not trial.forgiven for trial in trials)
    return Standing(
        enrolment.passed or any(score >= (study.pass_mark or 0) for score in scores),
        max(study.tries - used, 0),
        scores[-1] if scores else None,
        next((trial for trial in trials if trial.score is None), None),
    )


def barrier(enrolment: Enrolment) -> str | None:
    """Notes a pass on the enrolment, which spares later turns the look-up."""
    now = standing(enrolment)
    enrolment.passed = now.passed
    return None if now.passed else "tutorial" if now.tries_left else "failed"


def upcoming(enrolment: Enrolment) -> tuple[list[Example], int]:
    """The examples left in this try, in the annotator's own order, and the number of all."""
    study, now = enrolment.study, standing(enrolment)
    examples = list(Example.objects.filter(project=study.project_id, task=study.task))
    random.Random(f"{enrolment.annotator_id}:{now.tries_left}").shuffle(examples)
    given = now.trial.answers if now.trial else {}
    left = [example for example in examples if str(example.pk) not in given]
    # If a researcher removed all that were left, the last is shown again so that the try can end.
    return left or examples[-1:], len(examples)


def answer(enrolment_id: int, example: Example, label: int) -> int:
    """Record an answer, and return the one that counts: the first, since feedback follows it."""
    _check_label(example, label)
    with queue.locked(enrolment_id) as enrolment:
        now = standing(enrolment)
        trial = now.trial or Trial(annotator=enrolment.annotator, task=example.task)
        # A double click on a try's last answer must not start the next try.
        if not now.trial and (now.passed or not now.tries_left or example != _first(enrolment)):
            raise Refusal(_("This is not the next example of your tutorial."))
        given = trial.answers.setdefault(str(example.pk), label)
        examples = Example.objects.filter(project=example.project_id, task=example.task)
        expected = {str(pk): right for pk, right in examples.values_list("id", "label")}
        if expected.keys() <= trial.answers.keys():
            right = [is_right(example.task, trial.answers[pk], expected[pk]) for pk in expected]
            trial.score = 100 * sum(right) / len(right)
        trial.save()
        return given


def _first(enrolment: Enrolment) -> Example:
    return upcoming(enrolment)[0][0]


def _check_label(example: Example, label: int) -> None:
    if label not in [option.label for option in options(example)]:
        raise KINDS[example.task].unknown(label, options(example))
