from django.db import transaction

from lscd_site.accounts.models import User
from lscd_site.annotation.models import ImportedClusters
from lscd_site.datasets.models import Project, touch
from lscd_site.jobs.actions import enqueue
from lscd_site.jobs.models import Job


@transaction.atomic
def choose_clusters(project: Project, *, recluster: bool) -> None:
    """Set imported clusters aside, or use them again. Later refreshes keep to this."""
    if Project.objects.filter(pk=project.pk, recluster=not recluster).update(recluster=recluster):
        touch(project.words.filter(pk__in=ImportedClusters.objects.values("word_id")))


def start_gold(project: Project, user: User, *, recluster: bool | None = None, check: bool) -> Job:
    if recluster is not None:
        choose_clusters(project, recluster=recluster)
    return enqueue("check" if check else "gold", project.pk, user)
