"""Stored gold, with names in place of ids: what pages, the API and exports show."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from lscd_core.uncertainty import margins
from lscd_site.annotation.adjudication.models import Rules
from lscd_site.annotation.gold import sense_queries
from lscd_site.annotation.gold.refresh import stale
from lscd_site.annotation.models import Depth, ProjectGold, WordGold
from lscd_site.datasets.models import Project, Role, Sense, Word


@dataclass
class Names:
    """Looks up a project's periods, senses and annotators once."""

    project: Project
    pseudonyms: bool = False
    """For files, which never name an account."""

    @cached_property
    def periods(self) -> dict[int, str]:
        return dict(self.project.periods.values_list("id", "name"))

    @cached_property
    def senses(self) -> dict[int, dict[int, Sense]]:
        """Each word's senses, in the inventory's order."""
        found: dict[int, dict[int, Sense]] = defaultdict(dict)
        for sense in Sense.objects.filter(word__project=self.project):
            found[sense.word_id][sense.pk] = sense
        return found

    @cached_property
    def annotators(self) -> dict[int, str]:
        """An account's name gives way where an imported annotator has it too."""
        people = list(self.project.annotators.select_related("user").order_by("id"))
        if getattr(self.project, "role", None) == Role.ADJUDICATOR and Rules.of(self.project).blind:
            return {p.pk: _("Annotator %d") % n for n, p in enumerate(people, 1)}
        taken = {person.name for person in people}
        return {p.pk: p.name if self.pseudonyms or str(p) in taken else str(p) for p in people}

    def groupings(self, entry: dict[str, Any]) -> dict[str, Any]:
        named = {f"grouping{n}": self.periods[entry[f"period{n}"]] for n in "12"}
        return named | {key: value for key, value in entry.items() if not key.startswith("period")}


def words_with_gold(project: Project) -> QuerySet[Word]:
    heavy = ("gold__tallies", "gold__clusters", "gold__labels", "gold__halves")
    return project.words.select_related("gold").defer(*heavy)


def gold_of(word: Word) -> WordGold | None:
    return getattr(word, "gold", None)


def stale_count(project: Project) -> int:
    return stale(project.words.all()).count()


def project_agreement(names: Names) -> dict[str, Any]:
    gold = ProjectGold.objects.filter(project=names.project).only("agreement").first()
    return named_agreement(names, gold.agreement) if gold else {}


def ceilings(project: Project) -> dict[str, Any] | None:
    """The Spearman correlation that a perfect model can expect: `wic`, and `graded` and `compare`
    for every two `periods`. None until all words are checked, or if no pair was judged twice."""
    found = ProjectGold.objects.filter(project=project).values_list("ceilings", flat=True).first()
    names = Names(project)
    return found and found | {"periods": [names.groupings(span) for span in found["periods"]]}


def named_agreement(names: Names, agreement: dict[str, Any]) -> dict[str, Any]:
    if "senses" not in agreement:
        return agreement
    found = {part["period"]: part for part in agreement["senses"]["periods"]}
    periods = [found[pk] | {"period": name} for pk, name in names.periods.items() if pk in found]
    return agreement | {"senses": agreement["senses"] | {"periods": periods}}


def grouping(change: dict[str, Any]) -> str:
    """The name of two periods in WUG files."""
    return f"{change['grouping1']}_{change['grouping2']}"


def pair_changes(names: Names, gold: WordGold) -> list[dict[str, Any]]:
    return [names.groupings(change) for change in gold.pairs["changes"]] if gold.pairs else []


def presence_with_margins(names: Names, gold: WordGold) -> list[dict[str, Any]]:
    """`margin` is the instances that would flip a presence, where it rests on counting them."""
    rows = sense_queries.presence(names, gold)
    counted = {n: row["count"] for n, row in enumerate(rows) if row["basis"] == "labels"}
    flips = margins.presence(counted, minimum=names.project.min_instances)
    return [row | {"margin": flips.get(n)} for n, row in enumerate(rows)]


def word_summary(names: Names, word: Word) -> dict[str, Any]:
    gold = gold_of(word)
    summary = {"id": word.pk, "lemma": word.lemma}
    if not gold:
        return summary | {"stale": True}
    return summary | {
        "stale": gold.revision != word.revision,
        "checked": gold.depth == Depth.CHECKED,
        "need": gold.pairs["need"] if gold.pairs else None,
        "usages": gold.usage_count,
        "agreement": named_agreement(names, gold.agreement),
        "graph": gold.pairs["stats"] if gold.pairs else None,
        "pair_changes": pair_changes(names, gold),
        "sense_changes": sense_queries.sense_changes(names, gold),
    }
