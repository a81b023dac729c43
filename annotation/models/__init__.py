from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.gold import Disagreement, ImportedClusters, ProjectGold, WordGold
from lscd_site.annotation.models.judgments import Decision, Judgment
from lscd_site.annotation.models.studies import Enrolment, Item, Lease, Study
from lscd_site.annotation.models.subjects import Subject, Task

__all__ = [
    "Annotator",
    "Decision",
    "Disagreement",
    "Enrolment",
    "ImportedClusters",
    "Item",
    "Judgment",
    "Lease",
    "ProjectGold",
    "Study",
    "Subject",
    "Task",
    "WordGold",
]
