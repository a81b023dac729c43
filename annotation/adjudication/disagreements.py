"""Keeps the adjudicators' queue in step with the evidence."""

from lscd_site.annotation.adjudication.models import OpenCase
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Decision, Subject, WordGold
from lscd_site.datasets import bulk

COLUMNS = ("task", "usage_id", "other_id", "priority", "decided")

type Found = dict[Subject, tuple[float, bool]]


def find(evidence: Evidence, gold: WordGold | None = None) -> Found:
    """Undecided disagreements, and decisions that a later judgment has overtaken."""
    found = {}
    for subject, judgments in evidence.by_subject.items():
        if decision := evidence.decisions.get(subject):
            if judgments[-1].id > decision.seen:
                found[subject] = (1.0, True)
        elif len({judgment.annotator_id for judgment in judgments}) > 1 and (
            distance := KINDS[subject.task].disagreement(judgments)
        ):
            found[subject] = (distance, False)
    return found


def store(evidence: Evidence, found: Found) -> None:
    """Write only what differs. The caller holds the word's lock."""
    word = evidence.word
    known = max((decision.id for decision in evidence.decisions.values()), default=0)
    since = Decision.objects.filter(word=word, id__gt=known, annotator__is_model=False)
    settled = set(since.values_list(*Subject._fields))
    wanted = {(*subject, *state) for subject, state in found.items() if subject not in settled}
    queued = {r[1:]: r[0] for r in OpenCase.objects.filter(word=word).values_list("id", *COLUMNS)}
    OpenCase.objects.filter(pk__in=[queued[row] for row in queued.keys() - wanted]).delete()
    added = list(wanted - queued.keys())
    bulk.insert(OpenCase, COLUMNS, added, word=word, project_id=word.project_id)
