from django.db import transaction

from lscd_site.accounts.models import User
from lscd_site.annotation.adjudication.models import OpenCase
from lscd_site.annotation.adjudication.queries import Case
from lscd_site.annotation.annotators import annotator_for
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Decision
from lscd_site.datasets.models import Project, touch


@transaction.atomic
def decide(
    project: Project, user: User, case: Case, *, label: int, reason: str, seen: int | None = None
) -> Decision:
    """`seen` is the case's `seen` at the time that the adjudicator read it."""
    word_id, subject = case.usages[0].word_id, case.subject._asdict()
    fields = KINDS[case.subject.task].parse(label, word_id)
    touch(project.words.filter(pk=word_id))
    OpenCase.objects.filter(**subject).delete()
    return Decision.objects.create(
        word_id=word_id,
        annotator=annotator_for(project, user),
        comment=reason,
        seen=case.seen if seen is None else min(seen, case.seen),
        **subject,
        **fields,
    )
