from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.models import Enrolment, Judgment, Study, Task
from lscd_site.annotation.models.studies import MAIN_ROUND
from lscd_site.annotation.studies import plans, queries
from lscd_site.annotation.studies.models import Listing
from lscd_site.annotation.training import starter, tutorial
from lscd_site.annotation.work import returns
from lscd_site.datasets.models import Project, Word, touch
from lscd_site.errors import Refusal
from lscd_site.jobs.actions import enqueue

DESIGN = ("size", "per_item", "overlap", "fixed", "pilot", "mixed", "seed")
"""What shapes the queue, beside the task, the design and the words."""
SETTINGS = (
    *("name", "guidelines", "warning", "consent", "pass_mark", "tries"),
    *("check_every", "repeat_every", "quota", "completion_code", "screening_code", "places"),
)
"""What can be changed at any time."""


@transaction.atomic
def create_study(
    project: Project, user: User | None, *, start: bool = True, **fields: Any
) -> Study:
    """Create a study and start drawing its items; with `start`, it then opens."""
    study = save(plans.plan(project, **fields))
    study.job = enqueue("study", project.pk, user, study=study.pk, start=start)
    study.save(update_fields=["job"])
    return study


@transaction.atomic
def save(plan: plans.Plan) -> Study:
    """The job `study` draws the items."""
    study = plan.study
    study.terms = int(bool(study.consent or study.warning))
    study.save()
    study.words.set(plan.words)
    if plan.listed:
        Listing.objects.create(study=study, rows=plan.listed)
    for user in sorted(set(plan.annotators), key=lambda user: user.username):
        study.enrolments.create(annotator=annotator_for(study.project, user))
    _provide_tutorial(study)
    return study


def change(study: Study, **settings: Any) -> None:
    with returns.locked_study(study.pk) as target:
        terms = target.consent, target.warning
        for name, value in settings.items():
            setattr(target, name, value)
        plans.check_settings(target)
        target.terms += _words(*terms) != _words(target.consent, target.warning)
        if target.quota != study.quota:
            target.lap += 1  # So that nobody who had finished is shown as done.
        _provide_tutorial(target)
    study.refresh_from_db()


def inherited(previous: Study) -> dict[str, Any]:
    """What a further round starts from: the same set-up, with a new seed and no pilot."""
    first = previous
    while first.previous:
        first = first.previous
    same = {"task", "design", *DESIGN, *SETTINGS} - {"seed", "pilot"}
    same -= {"completion_code", "screening_code"}
    return {name: getattr(previous, name) for name in same} | {
        "name": _("%(name)s, round %(round)s")
        % {"name": first.name[:180], "round": previous.round + 1},
        "words": list(previous.words.all()),
        "annotators": [] if previous.everyone else list(queries.participants(previous)),
    }


def enrol(study: Study, users: Iterable[User]) -> list[Enrolment]:
    enrolments = []
    for user in users:
        mine: dict[str, Any] = {"study": study, "annotator": annotator_for(study.project, user)}
        if study.fixed and not Enrolment.objects.filter(**mine).exists():
            raise Refusal(_("All items are in fixed shares. End those before you add annotators."))
        enrolments.append(Enrolment.objects.get_or_create(**mine)[0])
    return enrolments


def set_open(study: Study, is_open: bool) -> None:
    """A closed study hands out no more items. Answers already under way are still taken."""
    _require_prepared(study)
    study.state = Study.State.OPEN if is_open else Study.State.CLOSED
    study.save(update_fields=["state"])


def end_fixed_shares(study: Study) -> None:
    """Let anyone in the study take what is left of anyone's share."""
    _require_prepared(study)
    with returns.locked_study(study.pk) as target:
        target.lap += target.fixed
        target.fixed = False
    study.refresh_from_db()


@transaction.atomic
def open_main_round(study: Study, *, keep_pilot: bool) -> None:
    """A pilot that is not kept stays on record, but its answers are asked again."""
    _require_prepared(study)
    returns.hold(study.enrolments.all())
    with returns.locked_study(study.pk) as target:
        if not target.piloting:
            raise Refusal(_("This study is not in a pilot round."))
        target.state = Study.State.OPEN
        last = target.items.aggregate(last=Max("position"))["last"]
        target.last_position = max(last, MAIN_ROUND)
    if not keep_pilot:
        answers = Judgment.objects.filter(item__study=study)
        words = list(answers.values_list("word", flat=True).distinct())
        returns.ask_again(answers)
        answers.update(counts=False)
        touch(Word.objects.filter(pk__in=words))
    study.refresh_from_db()


def _require_prepared(study: Study) -> None:
    if study.state == Study.State.PREPARING:
        raise Refusal(_("This study is still being prepared."))


def _words(*texts: str) -> list[list[str]]:
    """A browser changes line ends, which is no reason to ask for consent again."""
    return [text.split() for text in texts]


def _provide_tutorial(study: Study) -> None:
    examples = study.project.examples.filter(task=Task.PAIRS)
    if study.pass_mark is not None and study.task == Task.PAIRS and not examples.exists():
        tutorial.store(study.project, Task.PAIRS, starter.examples())
