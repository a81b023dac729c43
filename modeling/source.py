"""A project's stored usages and gold, as the engine's dataset."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, Literal

from django.db.models import Sum
from django.utils.translation import gettext as _
from pydantic import Field

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.gold.refresh import snapshots
from lscd_site.annotation.models import WordGold
from lscd_site.annotation.releases.queries import release_named, splits_of
from lscd_site.datasets.models import Project
from lscd_site.datasets.spans import parse_spans
from lscd_site.errors import Refusal
from lscd_site.jobs.runner import Attempt
from lscd_site.modeling import released
from lscd_site.modeling.engine.data import Dataset, GoldChange, Text, Usage, Word
from lscd_site.modeling.engine.recipes import Options
from lscd_site.modeling.engine.tasks import WORD_TASKS

FROM_PAIRS = {
    "graded": "change_graded",
    "compare": "COMPARE",
    "binary": "change_binary",
    "incomplete": "incomplete",
}
FROM_SENSES = {"senses": "labels", "sense_graded": "graded"}


class Selection(Options):
    release: str = Field(default="", description="If empty, the project as it is now.")
    split: Literal["", "train", "dev", "test"] = Field(default="", description="Of the release.")
    words: tuple[str, ...] = Field(default=(), max_length=100_000, description="All, if empty.")

    def check(self, project: Project, task: str) -> None:
        if unknown := set(self.words) - set(project.words.values_list("lemma", flat=True)):
            raise Refusal(_("The project has no word “%s”.") % min(unknown))
        release = release_named(project, self.release) if self.release else None
        if not self.split:
            return
        if not release:
            raise Refusal(_("Splits belong to a release. Choose one as well."))
        if self.split not in splits_of(release):
            raise Refusal(_("This release has no split “%s”.") % self.split)
        if task in WORD_TASKS and not released.by_word(release):
            raise Refusal(_("This release is split by usage, so change needs the whole of it."))


def revision(project: Project) -> int:
    """It rises whenever the project's gold may have changed."""
    return project.words.aggregate(total=Sum("revision", default=0))["total"]


def load(attempt: Attempt, project: Project, selection: Selection, task: str) -> Dataset:
    if selection.release:
        attempt.progress(_("Reading the release"))
        release = release_named(project, selection.release)
        dataset = released.load(release, selection.split or None, task)
    else:
        dataset = _current(attempt, project)
    if wanted := set(selection.words):
        return replace(dataset, words=[word for word in dataset.words if word.lemma in wanted])
    return dataset


def _current(attempt: Attempt, project: Project) -> Dataset:
    """Stale gold is first brought up to date. Words without usages are left out."""
    names = Names(project)
    words = [
        _word(names, evidence, gold)
        for evidence, gold in snapshots(attempt, project, _("Reading the project"))
        if evidence.usages
    ]
    words.sort(key=lambda word: word.lemma)  # Databases differ in their order of letters.
    return Dataset([*names.periods.values()], words, project.min_instances, project.threshold)


def _word(names: Names, evidence: Evidence, gold: WordGold) -> Word:
    position = {pk: number for number, pk in enumerate(names.periods)}
    clusters, inventory = dict(gold.clusters), names.senses[evidence.word.pk]
    senses = {usage: inventory[sense].key for usage, sense in gold.labels}
    rows = evidence.word.usages.values_list("id", "context", "target", "extra")
    stored = {pk: (_text(context, target), extra) for pk, context, target, extra in rows}
    usages = [
        Usage(
            usage.identifier,
            position.get(usage.period_id, -1),
            *stored[usage.id],
            cluster=clusters.get(usage.id),
            sense=senses.get(usage.id),
        )
        for usage in evidence.usages
    ]
    changes: dict[tuple[int, int], dict[str, Any]] = defaultdict(dict)
    for part, columns in ((gold.pairs, FROM_PAIRS), (gold.senses, FROM_SENSES)):
        for change in part["changes"] if part else []:
            two = position[change["period1"]], position[change["period2"]]
            changes[two] |= {field: change[column] for field, column in columns.items()}
    return Word(
        evidence.word.lemma,
        usages,
        evidence.graph if len(evidence.graph.pairs) else None,
        {two: GoldChange(**found) for two, found in changes.items()},
    )


def _text(context: str, target: str) -> Text:
    """A target in several parts, such as a separable verb, is represented by its first."""
    return Text(context, *next(iter(parse_spans(target)), (0, 0)))
