from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Annotator, Enrolment, Item, Judgment, Study
from lscd_site.annotation.quality import report
from lscd_site.annotation.quality.models import Review
from lscd_site.annotation.training.models import Trial
from lscd_site.datasets.models import Project
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import Job

AT_ONCE = 3000
"""Up to this many answers, a report is computed in the request."""
FRESH = timedelta(minutes=1)


@dataclass(frozen=True)
class Latest:
    report: dict[str, Any] | None
    computed: datetime | None
    job: Job | None
    """The job that is computing a newer one."""


def latest(study: Study) -> Latest:
    """The report; for a large study the stored one, and a job starts if that is out of date."""
    if study.enrolments.aggregate(n=Sum("answered", default=0))["n"] <= AT_ONCE:
        return Latest(report.compute(study), timezone.now(), None)
    review = Review.objects.get_or_create(study=study)[0]
    running = review.job and review.job.active
    recent = review.job and review.job.finished and review.job.finished > timezone.now() - FRESH
    if not (running or recent or review.stamp == stamp(study)):
        with transaction.atomic():
            review.job = enqueue("quality", study.project_id, None, study=study.pk)
            review.save(update_fields=["job"])
    job = review.job if review.job and review.job.active else None
    return Latest(review.report, review.computed, job)


def stamp(study: Study) -> int:
    revisions = study.words.aggregate(n=Sum("revision", default=0))["n"]
    return revisions + study.enrolments.aggregate(n=Sum("probed", default=0))["n"]


def people(study: Study, found: dict[str, Any], enrolments: Iterable[Enrolment]) -> list[dict]:
    """Each enrolment with its figures, and its best score in the tutorial."""
    trials = Trial.objects.filter(annotator__enrolments__study=study, task=study.task)
    scores = dict(trials.values_list("annotator").annotate(Max("score")))
    blank = report.figures(report.Person(), graded=True)
    return [
        found["people"].get(str(each.annotator_id), blank)
        | {"enrolment": each, "tutorial": scores.get(each.annotator_id)}
        for each in enrolments
    ]


def hardest(study: Study, found: dict[str, Any]) -> list[dict[str, Any]]:
    """The items with the most disagreement, with everyone's answers."""
    kind, entries = KINDS[study.task], found["hardest"]
    rows = Item.objects.select_related("word", "usage", "other", "sense")
    items = rows.in_bulk([entry["item"] for entry in entries])
    ids = [pk for entry in entries for pk in entry["judgments"]]
    judgments = list(Judgment.with_staged.filter(pk__in=ids).select_related("annotator__user"))
    given = {judgment.pk: judgment for judgment in Fates.of(judgments).follow(judgments)}
    options = cache(kind.options)
    return [
        {
            "item": items[entry["item"]],
            "answers": [
                {
                    "annotator": str(given[pk].annotator),
                    "answer": kind.describe(given[pk], options(given[pk].word_id)).text,
                    "comment": given[pk].comment,
                }
                for pk in entry["judgments"]
                if pk in given
            ],
        }
        for entry in entries
    ]


def headings(study: Study) -> dict[str, str]:
    """The names of the keys of a person's `labels`."""
    if KINDS[study.task].graded:
        return {str(o.label): f"{o.key} {o.text}" for o in KINDS[study.task].options(0)}
    return {
        "one": _("One sense"),
        "several": _("Several"),
        "-1": _("Ambiguous"),
        "-2": _("None"),
        "0": _("Cannot decide"),
    }


def annotators(project: Project) -> QuerySet[Annotator]:
    """People and imported names, without models."""
    return project.annotators.filter(is_model=False).select_related("user").order_by("id")
