from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.readers import Reader
from lscd_site.annotation.gold.queries import Names
from lscd_site.datasets.models import Project, Usage
from lscd_site.jobs.runner import Attempt

USAGE_FIELDS = (
    *("id", "identifier", "period_id", "context", "target", "sentence"),
    *("pos", "date", "description", "extra"),
)


@dataclass
class Export:
    attempt: Attempt
    project: Project
    folder: Path
    annotators: dict[int, tuple[str, bool]] = field(default_factory=dict)
    mentioned: set[int] = field(default_factory=set)

    @cached_property
    def names(self) -> Names:
        return Names(self.project)

    def annotator(self, pk: int) -> str:
        """The name for files: an account's pseudonym, or the name that was imported."""
        if pk not in self.annotators:
            found = self.project.annotators.values_list("id", "name", "is_model")
            self.annotators = {pk: (name, is_model) for pk, name, is_model in found}
        self.mentioned.add(pk)
        return self.annotators[pk][0]

    def usages(self, evidence: Evidence) -> list[Any]:
        """The evidence's usages in full, in the order in which they came."""
        rows = Usage.objects.filter(word=evidence.word).order_by("id")
        return [u for u in rows.values_list(*USAGE_FIELDS, named=True) if u.id in evidence.index]


@dataclass(frozen=True)
class Format:
    title: Any
    readers: list[Reader]
    write: Callable[[Export], None]
