"""A crowd worker gets an account with no password, for one study alone."""

import re
import secrets

from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.work import queue, returns
from lscd_site.datasets.models import Role
from lscd_site.errors import Refusal

PARTICIPANT, SUBMISSION = "PROLIFIC_PID", "SESSION_ID"
_ID = re.compile(r"[\w.@-]{1,100}", re.ASCII)


def study_path(study: Study) -> str:
    """The link for the platform, which fills in the placeholders."""
    query = "&".join(f"{name}={{{{%{name}%}}}}" for name in (PARTICIPANT, "STUDY_ID", SUBMISSION))
    return f"{reverse('crowd', args=[study.crowd_key])}?{query}"


def entry_path(enrolment: Enrolment) -> str:
    """Where a crowd worker logs in again."""
    query = urlencode({PARTICIPANT: enrolment.participant, SUBMISSION: enrolment.submission})
    return f"{reverse('crowd', args=[enrolment.study.crowd_key])}?{query}"


def enter(study: Study, participant: str, submission: str) -> User:
    """The account of a participant, which is made on their first visit."""
    if not _ID.fullmatch(participant) or (submission and not _ID.fullmatch(submission)):
        raise Refusal(_("This link has no valid participant id. Open the study from Prolific."))
    with returns.locked_study(study.pk) as target:
        if known := target.enrolments.filter(participant=participant).first():
            return _returning(known, submission)
        if target.state != Study.State.OPEN:
            raise Refusal(_("This study is not open. Please return your submission."))
        free = target.items.filter(free__gt=0, withdrawn=False, position__lte=target.last_position)
        full = target.enrolments.exclude(participant="").count() >= target.places
        if full or not (free.exists() or queue.overdue(target).exists()):
            raise Refusal(_("This study is full. Please return your submission."))
        user = User.objects.create_user(f"crowd-{secrets.token_hex(6)}")
        user.memberships.create(project=target.project, role=Role.ANNOTATOR)
        annotator = annotator_for(target.project, user)
        target.enrolments.create(
            annotator=annotator, participant=participant, submission=submission
        )
        return user


def _returning(enrolment: Enrolment, submission: str) -> User:
    """An id is no secret, so it opens no account that has since become more than a worker's."""
    user = enrolment.annotator.user
    only_role = [(enrolment.study.project_id, Role.ANNOTATOR)]
    if (
        not user
        or not user.is_active
        or user.is_superuser
        or user.has_usable_password()
        or list(user.memberships.values_list("project", "role")) != only_role
        or not constant_time_compare(submission, enrolment.submission)
    ):
        raise Refusal(
            _("This participant id has been used already. Open the link that you first came by.")
        )
    return user
