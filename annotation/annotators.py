"""The annotator behind an account."""

import secrets

from lscd_site.accounts.models import User
from lscd_site.annotation.models import Annotator
from lscd_site.datasets.models import Project


def annotator_for(project: Project, user: User) -> Annotator:
    # A random pseudonym cannot be mistaken for a name in a file that is imported later.
    pseudonym = f"annotator-{secrets.token_hex(4)}"
    return Annotator.objects.get_or_create(
        project=project, user=user, defaults={"name": pseudonym}
    )[0]
