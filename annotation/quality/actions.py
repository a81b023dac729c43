from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Annotator, Check, Study
from lscd_site.annotation.studies import actions as studies
from lscd_site.annotation.studies import lists
from lscd_site.annotation.training import tutorial
from lscd_site.annotation.work import returns
from lscd_site.datasets.models import Sense, touch
from lscd_site.errors import Refusal

MAX_CHECKS = 1000
USUAL_CHECK_EVERY = 20


@transaction.atomic
def manage(
    annotator: Annotator,
    *,
    paused: bool | None = None,
    left_out: bool | None = None,
    new_tries: bool = False,
) -> None:
    """Nothing is deleted: letting an annotator back in restores gold as it was."""
    if returns.set_standing(annotator, paused=paused, left_out=left_out):
        touch(annotator.project.words.all())
    if new_tries:
        tutorial.forgive(annotator)


@transaction.atomic
def add_check(study: Study, about: Mapping[str, Any], label: int) -> Check:
    """A question has one known answer. A study's first check switches checks on."""
    kind = KINDS[study.task]
    if label <= 0:
        raise Refusal(_("An attention check needs a clear answer."))
    if label not in [option.label for option in kind.options(about["word_id"])]:
        raise kind.unknown(label, answers(study, about["word_id"]))
    count = study.checks.count()
    if count >= MAX_CHECKS:
        raise Refusal(_("A study can have at most %s attention checks.") % MAX_CHECKS)
    if not count and not study.check_every:
        studies.change(study, check_every=USUAL_CHECK_EVERY)
    return study.checks.update_or_create(**about, defaults={"label": label})[0]


def add_named_checks(study: Study, entries: Sequence[Mapping[str, Any]]) -> list[Check]:
    """All or none. An entry names its usages as in a list, with a `label` and perhaps a `sense`."""
    rated, checks = KINDS[study.task].asks == "sense", []
    rows = lists.named(study.project, study.task, entries)
    with transaction.atomic():
        for entry, (word, usage, other) in zip(entries, rows, strict=True):
            sense = entry.get("sense") if rated else None
            if rated and not Sense.objects.filter(word=word, pk=sense or 0).exists():
                raise Refusal(_("Give the id of one of the word’s senses as `sense`."))
            about = {"word_id": word, "usage_id": usage, "other_id": other, "sense_id": sense}
            checks.append(add_check(study, about, entry["label"]))
    return checks


def answers(study: Study, word_id: int) -> list[Any]:
    """The options that can be a check's known answer."""
    return [option for option in KINDS[study.task].options(word_id) if option.label > 0]
