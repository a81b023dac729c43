from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count, Q, QuerySet

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Study
from lscd_site.annotation.studies.designs import DESIGNS
from lscd_site.datasets.models import Project, Usage, Word


def item_count(design: str, size: int | None, words: Iterable[Word]) -> int:
    periods = defaultdict(list)
    groups = Usage.objects.filter(word__in=words).values_list("word_id", "period_id")
    for word_id, _, count in groups.annotate(Count("id")):
        periods[word_id].append(count)
    return sum(DESIGNS[design].count(sizes, size or 0) for sizes in periods.values())


def candidates(project: Project) -> QuerySet[User]:
    """Who can be asked to annotate."""
    members = Q(pk__in=project.memberships.values("user_id")) | Q(is_superuser=True)
    return User.objects.filter(members, is_active=True).order_by("username")


def enrolments(study: Study) -> QuerySet:
    return study.enrolments.select_related("annotator__user").order_by("id")
