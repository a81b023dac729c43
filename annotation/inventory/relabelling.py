"""Keeps the annotators' queues in step with an inventory."""

from collections import Counter
from collections.abc import Sequence
from itertools import batched

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.kinds.fates import Fates
from lscd_site.annotation.models import Enrolment, Item, Judgment, Study, Subject, Task
from lscd_site.annotation.work import returns
from lscd_site.datasets import bulk
from lscd_site.datasets.models import Sense, Word


def hold_queues(word: Word) -> None:
    """Wait for the answers that are being stored, and keep new ones out until the commit."""
    studies = Study.objects.filter(words=word).exclude(task=Task.PAIRS)
    returns.hold(Enrolment.objects.filter(study__in=studies))


@transaction.atomic
def send_back(word: Word) -> Study | None:
    """Ask again wherever a label lapsed with its sense. Calling it twice asks nothing twice.

    An open study gets its items back. Other usages go to a study of their own, which is returned.
    """
    hold_queues(word)
    ends = Fates.among(Sense.ever.filter(word=word)).ends
    if not (retired := [pk for pk, end in ends.items() if end.state == Sense.State.RETIRED]):
        return None
    returns.withdraw(_rating_items(word).filter(sense__in=retired, withdrawn=False))
    evidence = evidences.load(word.project, word)
    lapsed = [
        judgment
        for judgment in evidence.lapsed
        if judgment.task == Task.SENSES and evidences.subject_of(judgment) not in evidence.decisions
    ]
    for ids in batched((judgment.id for judgment in lapsed), bulk.ROWS_AT_ONCE, strict=False):
        returns.ask_again(Judgment.objects.filter(pk__in=ids, item__study__state=Study.State.OPEN))
    queued = Item.objects.filter(
        word=word, study__task=Task.SENSES, study__state=Study.State.OPEN, needed__gt=0
    )
    if not (stranded := evidence.reopened - set(queued.values_list("usage_id", flat=True))):
        return None
    labels = Counter(judgment.usage_id for judgment in lapsed)
    most = max(
        labels[usage] + len(evidence.by_subject.get(Subject(Task.SENSES, usage, None), ()))
        for usage in stranded
    )
    study = _follow_up(word, per_item=2 if most > 1 else 1)
    # Ids follow the file's order, which would tell the periods.
    order = np.random.default_rng(study.seed).permutation(sorted(stranded)).tolist()
    returns.add_items(study, word, [(usage, None, None) for usage in order])
    study.refresh_from_db()
    return study


def rate_parts(word: Word, old: Sense, parts: Sequence[Sense]) -> None:
    """Wherever a split sense was to be rated, ask about each of its parts."""
    items = _rating_items(word).filter(sense=old, usage__excluded=False).order_by("position")
    for study in Study.objects.filter(pk__in=items.values("study")) if parts else ():
        usages = items.filter(study=study).values_list("usage_id", flat=True)
        returns.add_items(
            study, word, [(usage, None, part.pk) for usage in usages for part in parts]
        )


def rate_again(word: Word, restored: Sequence[Sense]) -> None:
    ends = Fates.among(Sense.ever.filter(word=word)).ends
    merged = [pk for pk, end in ends.items() if end in restored]
    returns.restore(_rating_items(word).filter(Q(sense__in=restored) | Q(sense__in=merged)))


def _rating_items(word: Word) -> QuerySet[Item]:
    return Item.objects.filter(word=word, sense__isnull=False, owner=None)


def _follow_up(word: Word, per_item: int) -> Study:
    """A study with the guidelines, terms and people of the word's latest one, if it had one."""
    title, earlier = (_("Label again: %s") % word.lemma)[:200], Study.objects.filter(words=word)
    if found := earlier.filter(name=title, task=Task.SENSES, state=Study.State.OPEN).last():
        return found
    study = Study(
        project=word.project,
        name=title,
        task=Task.SENSES,
        design="list",
        per_item=per_item,
        everyone=True,
        state=Study.State.OPEN,
    )
    people: list[Enrolment] = []
    if last := earlier.filter(task=Task.SENSES).last():
        for name in ("guidelines", "warning", "consent", "terms"):
            setattr(study, name, getattr(last, name))
        tested = last.pass_mark is not None
        people = [e for e in last.enrolments.filter(participant="") if e.passed or not tested]
        study.everyone = last.everyone and not tested
    study.save()
    study.words.add(word)
    Enrolment.objects.bulk_create(
        Enrolment(study=study, annotator_id=each.annotator_id, terms=each.terms) for each in people
    )
    return study
