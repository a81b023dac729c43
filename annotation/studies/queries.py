from django.db.models import Q, QuerySet

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Enrolment, Study
from lscd_site.annotation.training import guidelines as texts
from lscd_site.datasets.models import Project


def crowd_enrolments() -> QuerySet[Enrolment]:
    return Enrolment.objects.exclude(participant="").filter(annotator__user__isnull=False)


def candidates(project: Project) -> QuerySet[User]:
    """Who can be asked to annotate. A crowd worker's account is for one study only."""
    members = Q(pk__in=project.memberships.values("user_id")) | Q(is_superuser=True)
    crowd = crowd_enrolments().filter(study__project=project).values("annotator__user")
    return User.objects.filter(members, is_active=True).exclude(pk__in=crowd).order_by("username")


def participants(study: Study) -> QuerySet[User]:
    """The members who may take part in a study."""
    members = candidates(study.project)
    enrolled = study.enrolments.values("annotator__user")
    return members if study.everyone else members.filter(pk__in=enrolled)


def enrolments(study: Study) -> QuerySet[Enrolment]:
    return study.enrolments.select_related("annotator__user").order_by("id")


def guidelines(project: Project) -> list[tuple[Study, str]]:
    """The studies that have answers, with their guidelines in Markdown."""
    return [(study, texts.of(study)) for study in project.studies.filter(answered__gt=0)]
