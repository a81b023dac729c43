"""What can stand between an annotator and the next item, and what they are told about it."""

from typing import Any
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.training import tutorial
from lscd_site.errors import Refusal

PROLIFIC = "https://app.prolific.com/submissions/complete"

STATUSES: dict[str, tuple[Any, Any]] = {
    "waiting": (
        _("Nothing for you right now"),
        _("The remaining items are reserved. Any that are left unanswered come back here."),
    ),
    "finished": (_("All done. Thank you!"), _("You can still go back and correct an answer.")),
    "pilot": (
        _("You have finished the pilot. Thank you!"),
        _("The main round opens when the researcher has reviewed it."),
    ),
    "closed": (_("This study is not open"), _("The answers that you gave are saved.")),
    "paused": (
        _("Your work is paused"),
        _("The answers that you gave are saved. Ask the researcher when you can go on."),
    ),
    "consent": (_("Before you start"), _("Read the study’s terms and agree to them first.")),
    "tutorial": (_("Practise first"), _("This study starts with a tutorial, which you must pass.")),
    "failed": (
        _("You did not pass the tutorial"),
        _("You have no tries left, so you cannot take part. Thank you for your time."),
    ),
}
"""The title and text of every status but `working`."""
PAGES = {"consent": _("Read the terms"), "tutorial": _("Go to the tutorial")}
"""The statuses that the annotator can get past, on the page of the same name."""


def barrier(enrolment: Enrolment) -> str | None:
    """The status that keeps the annotator from new items, if any."""
    study, annotator = enrolment.study, enrolment.annotator
    if enrolment.completed:
        return "finished"
    if annotator.paused or annotator.left_out:
        return "paused"
    if study.state != Study.State.OPEN:
        return "closed"
    if (study.consent or study.warning) and enrolment.terms != study.terms:
        return "consent"
    if study.pass_mark is not None and not enrolment.passed:
        return tutorial.barrier(enrolment)
    return None


def require(enrolment: Enrolment) -> None:
    if status := barrier(enrolment):
        raise refusal(status)


def refusal(status: str) -> Refusal:
    title, text = STATUSES[status]
    return Refusal(f"{title.rstrip('!')}. {text}", status=status)


def code(enrolment: Enrolment, status: str) -> str:
    """What a crowd worker has earned to take back to the platform."""
    if enrolment.completed:
        return enrolment.study.completion_code
    return enrolment.study.screening_code if enrolment.participant and status == "failed" else ""


def message(enrolment: Enrolment, status: str) -> dict[str, Any] | None:
    if status == "working":
        return None
    (title, text), link, link_text = STATUSES[status], "", PAGES.get(status, "")
    if earned := code(enrolment, status):
        text = _("Your completion code is %s") % earned
        link, link_text = f"{PROLIFIC}?{urlencode({'cc': earned})}", _("Return to Prolific")
    elif status in PAGES:
        link = reverse(status, args=[enrolment.study.project.slug, enrolment.study_id])
    return {"title": title, "text": text, "link": link, "link_text": link_text}
