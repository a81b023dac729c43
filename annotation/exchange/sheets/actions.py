from itertools import batched
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils.text import slugify
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.exchange.sheets import reading
from lscd_site.annotation.exchange.sheets.reading import Filled
from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.studies.actions import enrol
from lscd_site.annotation.studies.queries import participants
from lscd_site.annotation.work import offline
from lscd_site.annotation.work.actions import record_answers
from lscd_site.annotation.work.queries import enrolment_in
from lscd_site.datasets.access import role_in
from lscd_site.datasets.models import Project, Role
from lscd_site.errors import Refusal

ANSWERS_AT_ONCE = 200
"""As many as one transaction may store without keeping other annotators waiting."""


def own_enrolment(project: Project, user: User, study: Study) -> Enrolment | None:
    """An annotator handles their own sheet. A researcher, for whom it is None, handles anyone's."""
    return None if role_in(project) >= Role.RESEARCHER else enrolment_in(project, user, study.pk)


def enrolment_named(study: Study, username: str, own: Enrolment | None = None) -> Enrolment:
    if own:
        if username not in ("", str(own.annotator)):
            raise PermissionDenied(_("Only researchers can handle other people’s sheets."))
        return own
    if not (user := participants(study).filter(username=username).first()):
        raise Refusal(_("Name an annotator who takes part in this study."))
    return enrol(study, [user])[0]


def hand_out(enrolment: Enrolment, count: int | None) -> tuple[str, bytes]:
    """Reserve the annotator's share. Returns the name and the content of its file."""
    from lscd_site.annotation.exchange.sheets.writing import workbook  # openpyxl is slow to load.

    content = workbook(enrolment, offline.reserve(enrolment.pk, count))
    return (
        f"{slugify(f'{enrolment.study} {enrolment.annotator}', allow_unicode=True)}.xlsx",
        content,
    )


def take_back(
    study: Study, name: str, content: bytes, own: Enrolment | None, *, preview: bool
) -> Filled:
    """Store a filled sheet's answers, unless it has a problem or this is a preview."""
    filled = reading.read(study, name, content, own)
    if not preview:
        for changes in batched([*filled.new, *filled.corrected], ANSWERS_AT_ONCE, strict=False):
            record_answers(filled.enrolment.pk, [change.answer for change in changes])
    return filled


def report(filled: Filled) -> dict[str, Any]:
    return {
        "annotator": str(filled.enrolment.annotator),
        "new": len(filled.new),
        "corrected": filled.corrected,
        "unchanged": filled.unchanged,
        "empty": filled.empty,
    }
