from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from lscd_core.agreement import Ratings
from lscd_site.accounts.models import User
from lscd_site.annotation.gold import sense_queries
from lscd_site.annotation.gold.agreement import sense_figures
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.gold.tallies import Tally
from lscd_site.annotation.models import WordGold
from lscd_site.annotation.presence.cells import Cell, cells_of
from lscd_site.annotation.presence.models import Mark, PresenceTask
from lscd_site.annotation.presence.sheets import Board, tasks_of
from lscd_site.datasets.models import Period, Project, Sense, Usage


def work_of(user: User) -> list[dict[str, Any]]:
    """What `presence/home.html` shows."""
    return [Board(task).work(user) for task in tasks_of(user)]


def task_of(project: Project) -> PresenceTask | None:
    return PresenceTask.objects.filter(project=project).first()


def summary(project: Project) -> dict[str, Any]:
    task, marks = task_of(project), Overview(project)
    return {
        "task": task
        and {
            "words": [word.lemma for word in task.words.all()],
            "people": sorted(user.username for user in task.people.all()),
            **{name: getattr(task, name) for name in ("per_sheet", "show_periods", "open")},
        },
        "progress": task and Board(task).progress(),
        "agreement": marks.agreement(),
        "waiting": len(marks.waiting()),
    }


def agreement(project: Project) -> dict[str, Any]:
    return Overview(project).agreement()


def waiting(project: Project) -> int:
    return len(Overview(project).waiting())


class Overview:
    """A project's marks, read once. They are few, so nothing here waits for stored gold."""

    def __init__(self, project: Project) -> None:
        self.project, self.names = project, Names(project)

    @cached_property
    def cells(self) -> dict[tuple[int, int], Cell]:
        return cells_of(Mark.current(self.project, self.project.words.all()))

    def agreement(self) -> dict[str, Any]:
        return agreement_of(self.names, self.cells)

    def waiting(self) -> list[dict[str, Any]]:
        """The cells that need an adjudicator, by word and period."""
        found = {place: cell for place, cell in self.cells.items() if cell.waiting}
        senses = Sense.objects.filter(pk__in={sense for _period, sense in found})
        order = list(self.names.periods)
        known = senses.select_related("word").in_bulk()
        rows = [
            {
                "word_id": sense.word_id,
                "lemma": sense.word.lemma,
                "period_id": period,
                "grouping": self.names.periods[period],
                "sense_id": pk,
                "sense": sense.key,
                "gloss": sense.gloss,
                "decided": cell.decided or bool(cell.decision and cell.decision.lapsed),
            }
            for (period, pk), cell in found.items()
            if (sense := known.get(pk))
        ]
        return sorted(rows, key=lambda r: (r["lemma"], order.index(r["period_id"]), r["sense_id"]))

    def conflicts(self) -> list[dict[str, Any]]:
        """Where instance labels contradict settled marks."""
        marked = Mark.objects.filter(word__project=self.project).values("word")
        golds = WordGold.objects.filter(word__in=marked, senses__labelled__gt=0)
        return [
            cell | {"word_id": gold.word_id, "lemma": gold.word.lemma}
            for gold in golds.select_related("word").only("senses", "word").order_by("word__lemma")
            for cell in sense_queries.presence(self.names, gold)
            if cell["conflict"]
        ]


def agreement_of(names: Names, cells: dict[tuple[int, int], Cell]) -> dict[str, Any]:
    """Before adjudication. An item is one sense of one word in one period."""
    by_period = defaultdict(list)
    for (period, _sense), cell in cells.items():
        by_period[period].append(cell)
    periods = [{"period": name} | _figures(by_period[pk]) for pk, name in names.periods.items()]
    gaps = any(period["kappa"] is None for period in periods)
    return _figures(cells.values()) | {"periods": periods, "gaps": gaps}


def _figures(cells: Iterable[Cell]) -> dict[str, Any]:
    rows = [(n, m.annotator_id, m.present) for n, cell in enumerate(cells) for m in cell.answers]
    item, annotator, present = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    return sense_figures([Tally.of(Ratings(item, annotator, present, 2))])


def evidence(project: Project, sense: Sense, period: Period) -> dict[str, Any]:
    """Why a sense is present in a period or not: its gold cell, the marks, and the instances."""
    gold = WordGold.objects.filter(word=sense.word_id).only("senses", "labels").first()
    rows = sense_queries.presence(Names(project), gold) if gold else []
    states = [
        sense_queries.with_chance(project, row) for row in rows if row["sense_id"] == sense.pk
    ]
    cell = cells_of(Mark.current(project, [sense.word_id], period=period))[period.pk, sense.pk]
    labels, proof = dict(gold.labels) if gold else {}, set(cell.proof)
    usages = Usage.objects.filter(word=sense.word_id, period=period, excluded=False)
    ids = usages.order_by("identifier").values_list("id", flat=True)
    return {
        "states": states,
        "state": next((row for row in states if row["period_id"] == period.pk), None),
        "cell": cell,
        "labels": labels,
        "ids": sorted(
            (pk for pk in ids if pk in proof or labels.get(pk) == sense.pk),
            key=lambda pk: pk not in proof,
        ),
    }


def instances(sense: Sense, found: dict[str, Any], ids: Iterable[int]) -> list[dict[str, Any]]:
    """Some of `evidence`'s instances, each with its gold sense and whether a mark cites it."""
    ids = list(ids)
    usages, proof = Usage.objects.in_bulk(ids), found["cell"].proof
    keys = dict(Sense.objects.filter(word=sense.word_id).values_list("id", "key"))
    return [
        {"usage": usages[pk], "sense": keys.get(found["labels"].get(pk)), "proof": pk in proof}
        for pk in ids
    ]
