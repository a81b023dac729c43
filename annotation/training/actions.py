"""What an annotator does before the first item."""

from typing import Any

from django.utils.translation import gettext as _

from lscd_site.annotation.training import tutorial
from lscd_site.annotation.training.models import Example, Trial
from lscd_site.annotation.work import gates, queue
from lscd_site.errors import Refusal


def agree(enrolment_id: int, version: int) -> None:
    """`version` is that of the terms which the annotator was shown."""
    with queue.locked(enrolment_id) as enrolment:
        study = enrolment.study
        if version != study.terms:
            raise Refusal(_("The text has changed since you opened it. Please read it again."))
        if enrolment.terms != version:
            enrolment.terms = version
            enrolment.consents.create(warning=study.warning, text=study.consent)


def practise(enrolment_id: int, attempt: int, example: Example, label: int) -> dict[str, Any]:
    """Answer an example and get feedback. An answer that is sent again changes nothing."""
    with queue.locked(enrolment_id) as enrolment:
        now = tutorial.standing(enrolment)
        if 0 < attempt < now.attempt and str(example.pk) in now.finished[attempt - 1].answers:
            return tutorial.feedback(now.finished[attempt - 1], example)
        if (status := gates.barrier(enrolment)) and status != "tutorial":
            raise gates.refusal(status)
        if not status or attempt != now.attempt:
            raise Refusal(_("This try at the tutorial is over."))
        trial = now.current or Trial(annotator=enrolment.annotator, task=example.task)
        tutorial.mark(enrolment, trial, example, label)
        return tutorial.feedback(trial, example)
