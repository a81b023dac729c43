"""The studies that an annotator takes part in."""

from django.db.models import BigIntegerField, Q
from django.http import Http404

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Annotator, Enrolment, Study
from lscd_site.annotation.studies.actions import enrol
from lscd_site.annotation.studies.queries import crowd_enrolments
from lscd_site.annotation.work import rows
from lscd_site.datasets.access import projects_of
from lscd_site.datasets.models import Project


def enrolment_in(project: Project, user: User, study_id: int) -> Enrolment:
    """In a study that is for everyone, a member is enrolled on first coming."""
    # An annotator belongs to one project, and so do their enrolments.
    annotator = rows.fetch(Annotator, project_id=project.pk, user_id=user.pk)
    if (
        annotator
        and study_id <= BigIntegerField.MAX_BIGINT
        and (mine := rows.fetch(Enrolment, study_id=study_id, annotator_id=annotator.pk))
    ):
        return mine
    study = project.studies.filter(pk=study_id, everyone=True).first()
    if study and not crowd_enrolments().filter(annotator__user=user).exists():
        return enrol(study, [user])[0]
    raise Http404


def enrolments_of(user: User) -> list[Enrolment]:
    """The open studies that the user may work on; unsaved where they have not started.

    A crowd worker has only the study that they came for, open or not: it shows their code.
    """
    mine = {e.study_id: e for e in Enrolment.objects.filter(annotator__user=user)}
    open_studies = Study.objects.filter(project__in=projects_of(user), state=Study.State.OPEN)
    if any(enrolment.participant for enrolment in mine.values()):
        studies = Study.objects.filter(pk__in=mine, project__in=projects_of(user))
    else:
        studies = open_studies.filter(Q(everyone=True) | Q(pk__in=mine))
    found = []
    for study in studies.select_related("project"):
        found.append(mine.get(study.pk, Enrolment()))
        found[-1].study = study
    return found
