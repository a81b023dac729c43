from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.studies import queries
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets.models import Project, Word
from lscd_site.errors import Refusal
from lscd_site.jobs.actions import enqueue

MAX_ITEMS = 5_000_000


def create_study(
    project: Project,
    user: User | None,
    *,
    words: Sequence[Word] = (),
    annotators: Sequence[User] = (),
    **fields: Any,
) -> Study:
    """Create a study and start drawing its items. No words means all; no annotators, everyone."""
    study = Study(project=project, everyone=not annotators, **fields)
    design, words = DESIGNS[study.design], list(words or project.words.all())
    study.task = design.task
    if design.sized and not study.size:
        raise Refusal(_("Give the number n for this design."))
    KINDS[study.task].check_words(words)
    count = queries.item_count(study.design, study.size, words)
    if not count:
        raise Refusal(_("This design finds nothing to ask. Do the words have enough usages?"))
    if count > MAX_ITEMS:
        raise Refusal(
            _("This study would have %(count)s items, and the limit is %(limit)s. Draw fewer.")
            % {"count": f"{count:,}", "limit": f"{MAX_ITEMS:,}"}
        )
    with transaction.atomic():
        study.save()
        study.words.set(words)
        enrol(study, annotators)
        study.job = enqueue("study", project.pk, user, study=study.pk)
        study.save(update_fields=["job"])
    return study


def enrol(study: Study, users: Iterable[User]) -> list[Enrolment]:
    annotators = [annotator_for(study.project, user) for user in users]
    return [Enrolment.objects.get_or_create(study=study, annotator=a)[0] for a in annotators]


def set_open(study: Study, is_open: bool) -> None:
    """A closed study hands out no more items. Answers already under way are still taken."""
    if study.state == Study.State.PREPARING:
        raise Refusal(_("This study is still being prepared."))
    study.state = Study.State.OPEN if is_open else Study.State.CLOSED
    study.save(update_fields=["state"])
