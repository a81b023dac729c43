from lscd_site.datasets.models.people import Invitation, Membership, Role
from lscd_site.datasets.models.projects import Project
from lscd_site.datasets.models.senses import Sense
from lscd_site.datasets.models.staging import Batch, Staged
from lscd_site.datasets.models.usages import Flag, Period, Usage, Word, touch

__all__ = [
    "Batch",
    "Flag",
    "Invitation",
    "Membership",
    "Period",
    "Project",
    "Role",
    "Sense",
    "Staged",
    "Usage",
    "Word",
    "touch",
]
