from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from lscd_core import glosses
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.gold import senses as gold
from lscd_site.annotation.inventory import sources
from lscd_site.annotation.inventory.models import CATEGORIES, REGISTERS, SenseEdit
from lscd_site.annotation.kinds.senses import named
from lscd_site.annotation.models import Decision, Judgment, Task, WordGold
from lscd_site.datasets.models import Project, Sense, Usage, Word

MAX_SUGGESTIONS = 10
MAX_SHOWN_USAGES = 3


@dataclass(frozen=True)
class Entry:
    """A sense in use, as its editor sees it."""

    sense: Sense
    uses: int

    @property
    def sources(self) -> list[sources.Source]:
        return sources.parse(self.sense.sources)

    @property
    def tags(self) -> list[Any]:
        register, category = self.sense.register, self.sense.category
        tags = REGISTERS.get(register, register), CATEGORIES.get(category, category)
        return list(filter(None, tags))

    @property
    def objections(self) -> list[str]:
        return sources.objections(self.sense.sources, self.uses)


@dataclass(frozen=True)
class Impact:
    """What names some senses, and so follows them in a merge or lapses with them."""

    labels: int
    decisions: int
    ratings: int
    marks: int
    usages: int
    """Those with such a label or decision."""

    @property
    def total(self) -> int:
        return self.labels + self.decisions + self.ratings


@dataclass(frozen=True)
class Proposal:
    sense: Sense
    people: list[str]
    usages: list[Usage]
    """The first few that it was proposed for."""


@dataclass
class Inventory:
    project: Project
    word: Word

    @cached_property
    def ever(self) -> list[Sense]:
        return list(Sense.ever.filter(word=self.word).select_related("successor"))

    @cached_property
    def evidence(self) -> evidences.Evidence:
        return evidences.load(self.project, self.word)

    @cached_property
    def entries(self) -> list[Entry]:
        counts = gold.uses(self.evidence, gold.labels(self.evidence))
        return [Entry(s, counts[s.pk]) for s in self.ever if s.state == Sense.State.IN_USE]

    @property
    def former(self) -> list[Sense]:
        """Merged and retired senses, without the proposals that never got in."""
        gone = (Sense.State.MERGED, Sense.State.RETIRED)
        return [sense for sense in self.ever if sense.state in gone and not sense.is_proposal]

    @cached_property
    def proposals(self) -> list[Proposal]:
        return proposals(sense for sense in self.ever if sense.state == Sense.State.PROPOSED)

    @cached_property
    def alike(self) -> list[tuple[Sense, Sense]]:
        senses = [entry.sense for entry in self.entries]
        pairs = glosses.alike([sense.gloss for sense in senses])
        return [(senses[i], senses[j]) for i, j in pairs[:MAX_SUGGESTIONS]]

    def impact(self, senses: Collection[Sense]) -> Impact:
        ids, evidence = {sense.pk for sense in senses}, self.evidence

        def naming(rows: Iterable[Any]) -> list[Any]:
            return [row for row in rows if ids.intersection(named(row))]

        labels = naming(evidence.judgments_of(Task.SENSES))
        if proposed := [sense for sense in senses if sense.state == Sense.State.PROPOSED]:
            labels += Judgment.objects.filter(sense__in=proposed)
        decisions = naming(evidence.decisions_of(Task.SENSES))
        return Impact(
            len(labels),
            len(decisions),
            len(naming(evidence.judgments_of(Task.RATINGS))),
            sum(mark.sense_id in ids for mark in evidence.marks),
            len({row.usage_id for row in (*labels, *decisions)}),
        )


@dataclass(frozen=True)
class Summary:
    word: Word
    senses: list[Sense]
    unadmitted: int


def summaries(words: Sequence[Word]) -> list[Summary]:
    """Each word's senses, and how many of them failed admission when its gold was computed."""
    senses = defaultdict(list)
    for sense in Sense.objects.filter(word__in=words):
        senses[sense.word_id].append(sense)
    counts: Counter[int] = Counter()
    for stored in WordGold.objects.filter(word__in=words).values_list("senses", flat=True):
        counts.update(dict((stored or {}).get("uses", ())))
    return [
        Summary(
            word,
            senses[word.pk],
            sum(bool(sources.objections(s.sources, counts[s.pk])) for s in senses[word.pk]),
        )
        for word in words
    ]


def waiting(project: Project) -> QuerySet[Sense]:
    """The project's proposals that nobody has decided on, oldest first."""
    proposed = Sense.ever.filter(word__project=project, state=Sense.State.PROPOSED)
    return proposed.select_related("word").order_by("id")


def proposals(senses: Iterable[Sense]) -> list[Proposal]:
    if not (senses := list(senses)):
        return []
    rows = defaultdict(list)
    for model in (Judgment, Decision):
        naming = model.with_staged.filter(sense__in=senses).order_by("id")
        for row in naming.select_related("annotator__user", "usage"):
            rows[row.sense_id].append(row)
    return [
        Proposal(
            sense,
            list(dict.fromkeys(str(row.annotator) for row in rows[sense.pk])),
            list(dict.fromkeys(row.usage for row in rows[sense.pk]))[:MAX_SHOWN_USAGES],
        )
        for sense in senses
    ]


def given(sense: Sense) -> QuerySet[Judgment]:
    """The labels that named a sense when they were given, oldest first."""
    naming = Q(sense=sense) | Q(several__regex=rf"(^|,){sense.pk}(,|$)")
    labels = Judgment.objects.filter(naming, word=sense.word_id, task=Task.SENSES)
    return labels.select_related("annotator__user", "usage").order_by("id")


def history(word: Word) -> QuerySet[SenseEdit]:
    return SenseEdit.objects.filter(word=word).select_related("user", "study__project")
