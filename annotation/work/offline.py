"""Holds items for an annotator who answers them in a spreadsheet."""

import math
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.models import Enrolment
from lscd_site.annotation.studies.queries import participants
from lscd_site.annotation.work import gates, queue
from lscd_site.errors import Refusal

HELD_FOR = timedelta(days=30)
MAX_ITEMS = 5000


def reserve(enrolment_id: int, count: int | None = None) -> list[int]:
    """The ids of the items for a sheet, in order: what is held already, and more up to `count`.

    Without a count it is the sheet that is out, or else a fair share of the study.
    """
    with queue.locked(enrolment_id) as enrolment:
        gates.require(enrolment)
        if enrolment.participant:
            raise Refusal(_("Crowd workers answer in the browser."))
        queue.release(enrolment.study, enrolment.leases.filter(offline=False))
        until, held = timezone.now() + HELD_FOR, enrolment.leases.filter(queue.LIVE)
        out = held.update(expires=until)
        count = min(count or out or _fair_share(enrolment), MAX_ITEMS)
        if not queue.deal(enrolment, count - out, until, offline=True) and not out:
            raise Refusal(_("There are no items left for this annotator."))
        enrolment.idle = False
        return list(held.order_by("item__position", "item").values_list("item", flat=True))


def release(enrolment_id: int) -> None:
    """Give the unanswered items of a sheet to others. Answers to them are still taken."""
    with queue.locked(enrolment_id) as enrolment:
        queue.release(enrolment.study, enrolment.leases.filter(offline=True))


def _fair_share(enrolment: Enrolment) -> int:
    study = enrolment.study
    if study.fixed:
        return MAX_ITEMS
    share = math.ceil(study.wanted * study.inflation / max(participants(study).count(), 1))
    return share - enrolment.answered if share > enrolment.answered else share
