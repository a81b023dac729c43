"""The tables. A cell is text, a number, or None where it is unknown or undefined."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _

from lscd_site.annotation.gold import sense_queries
from lscd_site.annotation.gold.queries import Names, project_agreement
from lscd_site.annotation.models import Annotator, WordGold
from lscd_site.annotation.presence import queries as presence
from lscd_site.datasets.models import Project, Usage

MAX_PERIODS_PAIRED = 4
"""With more periods, only neighbours and the two ends are compared."""


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: list[str]
    alignment: str
    """For each column: l (left), r (right) or p (a paragraph)."""
    rows: list[list[Any]]

    @property
    def columns(self) -> list[tuple[str, str]]:
        return list(zip(self.header, self.alignment, strict=True))


def words(names: Names) -> Table:
    project, periods = names.project, names.periods
    usages = Usage.objects.filter(word__project=project, excluded=False)
    counted = usages.values_list("word_id", "period_id").annotate(n=Count("id"))
    counts = {(word, period): n for word, period, n in counted}
    labels = {
        (gold.word_id, change["period1"], change["period2"]): change["labels"]
        for gold in _golds(project)
        for change in gold.senses["changes"]
    }
    spans = list(combinations(periods, 2)) if labels else []
    if spans and len(periods) > MAX_PERIODS_PAIRED:
        spans = [*pairwise(periods), spans[len(periods) - 2]]
    caption = _("Each word’s number of senses, and of usages in each period.")
    if spans:
        caption += " " + _("NC: no change; SA: sense added; SR: sense removed.")
    return Table(
        _("Words"),
        caption + _origin(project),
        [
            _("Word"),
            _("Senses"),
            *periods.values(),
            *(f"{periods[a]}–{periods[b]}" for a, b in spans),
        ],
        "lr" + "r" * len(periods) + "l" * len(spans),
        [
            [
                lemma,
                len(names.senses[pk]) or None,
                *(counts.get((pk, period), 0) for period in periods),
                *(labels.get((pk, a, b)) for a, b in spans),
            ]
            for pk, lemma in project.words.values_list("id", "lemma")
        ],
    )


def senses(names: Names) -> Table:
    project = names.project
    present = {
        (cell["sense_id"], cell["period_id"]): cell["present"]
        for gold in _golds(project)
        for cell in sense_queries.presence(names, gold)
    }
    return Table(
        _("Senses"),
        _("The senses, and whether each period has them (1) or not (0).") + _origin(project),
        [_("Word"), _("Sense"), _("Gloss"), *names.periods.values()],
        "llp" + "r" * len(names.periods),
        [
            [
                lemma,
                sense.key,
                sense.gloss,
                *(present.get((pk, period)) for period in names.periods),
            ]
            for word, lemma in project.words.values_list("id", "lemma")
            for pk, sense in names.senses[word].items()
        ],
    )


def agreement(names: Names) -> Table:
    tasks = {
        _("Presence"): presence.agreement(names.project),
        _("Instance labels"): project_agreement(names).get("senses"),
    }
    rows = []
    for task, figures in tasks.items():
        if figures and figures["overlap"]:
            kappas = {part["period"]: part["kappa"] for part in figures["periods"]}
            by_period = map(kappas.get, names.periods.values())
            rows.append([task, *by_period, figures["kappa"], figures["overlap"]])
    return Table(
        _("Agreement"),
        _("Cohen’s κ in each period, before adjudication.") + _origin(names.project),
        [_("Task"), *names.periods.values(), _("All"), _("Answers compared")],
        "l" + "r" * (len(names.periods) + 2),
        rows,
    )


TABLES = {"words": words, "senses": senses, "agreement": agreement}


def _golds(project: Project) -> list[Any]:
    golds = WordGold.objects.filter(word__project=project).only("senses")
    return [gold for gold in golds if gold.senses]


def _origin(project: Project) -> str:
    by_models = Annotator.counting(project).filter(is_model=True).exists()
    return " " + _("Includes labels given by models.") if by_models else ""
