from lscd_site.annotation.models.annotators import Annotator
from lscd_site.annotation.models.gold import (
    ClusterName,
    Depth,
    ImportedClusters,
    Pin,
    ProjectGold,
    WordGold,
)
from lscd_site.annotation.models.judgments import Decision, Judgment
from lscd_site.annotation.models.studies import Check, Enrolment, Item, Lease, Study
from lscd_site.annotation.models.subjects import Subject, Task

__all__ = [
    "Annotator",
    "Check",
    "ClusterName",
    "Decision",
    "Depth",
    "Enrolment",
    "ImportedClusters",
    "Item",
    "Judgment",
    "Lease",
    "Pin",
    "ProjectGold",
    "Study",
    "Subject",
    "Task",
    "WordGold",
]
