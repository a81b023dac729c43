"""Reads presence: annotators' marks, and tables that state which senses a period has."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import batched

from django.db.models import Max

from lscd_site.annotation.exchange.columns import ANNOTATOR, LEMMA, PERIOD
from lscd_site.annotation.exchange.formats.sense_cells import SENSE, name_in, sense_key, split
from lscd_site.annotation.exchange.labels import UNNAMED
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.exchange.readers import MISSING, Reader, Row, Stage, whole_number
from lscd_site.annotation.models import Judgment, Task
from lscd_site.annotation.presence.cells import cells_of
from lscd_site.annotation.presence.following import Said
from lscd_site.annotation.presence.models import Mark, merged_into, sense_ends
from lscd_site.datasets import bulk
from lscd_site.datasets.models import Usage

ANSWERS: dict[str, bool | None] = dict.fromkeys([*MISSING, "?", "unknown"])
ANSWERS |= dict.fromkeys(["1", "true", "yes", "y", "present", "✓"], True)
ANSWERS |= dict.fromkeys(["0", "false", "no", "n", "absent", "✗"], False)
_LIKE_A_PERIOD = re.compile(r"[Tt]\d{1,2}|\d{4}s?|\d{4}\s*[-–]\s*\d{4}")
_SAME = ("period_id", "sense_id", "annotator_id", "decision", "present", "proof")


@dataclass(frozen=True, slots=True)
class Statement:
    where: Where
    period: int
    sense: int
    present: bool | None
    who: str = ""
    """Empty where the row states gold."""
    decision: bool = True
    proof: tuple[str, ...] = ()
    comment: str = ""
    quorum: int = 1
    basis: str = ""
    """What an export says that the row follows from."""
    count: int | None = None


class PresenceStage:
    """Stated gold becomes a decision, unless it follows from labels or marks that are at hand."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._given: dict[int, dict[tuple, Statement]] = defaultdict(dict)

    def add(self, word: int, said: Statement) -> None:
        slot = (
            said.period,
            said.sense,
            said.decision,
            bool(said.who) if said.decision else said.who,
        )
        if self._given[word].setdefault(slot, said).present != said.present:
            raise Problem("an earlier row says the opposite about this sense and period")

    def finish(self) -> None:
        loader = self._loader
        loader.flush()
        marks = [mark for word in self._given for mark in self._new_marks(word)]
        for decisions in (False, True):  # Decisions come last, and have seen every mark.
            seen = Mark.with_staged.aggregate(id=Max("id", default=0))["id"] * decisions
            rows = [mark for mark in marks if mark.decision == decisions]
            for mark in rows:
                mark.seen = seen
            for chunk in batched(rows, bulk.ROWS_AT_ONCE, strict=False):
                with loader.attempt.publishing():
                    Mark.with_staged.bulk_create(chunk)
        loader.added["presence mark"] += len(marks)
        loader.changed_words.update(mark.word_id for mark in marks)

    def _new_marks(self, word: int) -> list[Mark]:
        loader = self._loader
        history = {repr(row) for row in Mark.objects.filter(word=word).values_list(*_SAME)}
        periods = dict(Usage.with_staged.filter(word=word).values_list("id", "period_id"))
        new: list[Mark] = []
        ends = sense_ends([word])

        def stage(said: Statement) -> None:
            try:
                mark = self._mark(word, said, periods)
                if repr(tuple(getattr(mark, name) for name in _SAME)) not in history:
                    loader.senses.check_in_use(word, said.sense)
                    mark.covers = merged_into(said.sense, ends)
                    new.append(mark)
            except Problem as problem:
                loader.problems.add(said.where, problem)

        given = self._given[word].values()
        for said in (said for said in given if said.who):
            stage(said)
        marked = {(said.period, said.sense) for said in given if said.who}
        staged = (Said._make(getattr(m, name, "") for name in Said._fields) for m in new)
        standing = {
            (m.period_id, m.sense_id, None if m.decision else m.annotator_id): m
            for m in [*Mark.of_word(loader.project, word), *staged]
        }
        cells = cells_of(standing.values())
        labels = Judgment.with_staged.filter(word=word, task__in=[Task.SENSES, Task.RATINGS])
        labelled = labels.exists()
        for said in (said for said in given if not said.who and said.present is not None):
            if labelled and said.basis == "labels":
                if said.present != ((said.count or 0) >= loader.project.min_instances):
                    loader.notes["Presence rows set aside, as their counts say otherwise"] += 1
            elif cells[said.period, said.sense].present == said.present:
                continue
            elif said.basis and (said.period, said.sense) in marked:
                cause = "the marks in this import say otherwise. Change them, or empty this cell"
                loader.problems.add(said.where, cause)
            else:
                stage(said)
        return new

    def _mark(self, word: int, said: Statement, periods: dict[int, int]) -> Mark:
        loader = self._loader
        proof = {loader.usages.id_of(word, name): name for name in said.proof}
        for usage, name in proof.items():
            if periods.get(usage, said.period) != said.period:
                raise Problem(f"the proof “{name}” is a usage from another period")
        return Mark(
            batch=loader.batch.pk,
            word_id=word,
            period_id=said.period,
            sense_id=said.sense,
            annotator_id=loader.annotators.get(said.who or UNNAMED),
            proof=list(proof),
            **{name: getattr(said, name) for name in ("present", "decision", "comment", "quorum")},
        )


def _present(cell: str, column: str) -> bool | None:
    if (text := sense_key(cell).casefold()) not in ANSWERS:
        raise Problem(f"“{cell[:40]}” under “{column}” is not 1 (present), 0 (absent) or empty")
    return ANSWERS[text]


def read_presence(loader: Loader, row: Row) -> None:
    word, key = loader.words.get(row.need("word")), sense_key(name_in(row, "sense"))
    if row["gloss"]:
        loader.describe_sense(word, key, row["gloss"], {})
    said = Statement(
        row.where,
        loader.periods.get(name_in(row, "period")),
        loader.senses(word).get(key),
        _present(row["present"], "present"),
        who=row["adjudicator"] or row["annotator"],
        decision=bool(row["adjudicator"] or not row["annotator"]),
        proof=tuple(split(row["proof"])),
        comment=row["comment"],
        quorum=whole_number(row["quorum"] or "1", "quorum"),
        basis=row["basis"],
    )
    if not 1 <= said.quorum <= 100:
        raise Problem(f"the quorum {said.quorum} is not between 1 and 100")
    if row["count"].casefold() not in MISSING:
        said = replace(
            said, count=whole_number(row["count"], "count"), basis=said.basis or "labels"
        )
    loader.part(PresenceStage).add(word, said)


def read_period_columns(loader: Loader, row: Row, word: int, key: str) -> dict[str, str]:
    """An inventory can have a column of 1 and 0 for each period. Returns its other columns."""
    others = {}
    for name, cell in row.extra.items():
        if loader.periods.find(name) or _LIKE_A_PERIOD.fullmatch(name):
            place = loader.periods.get(name), loader.senses(word).get(key)
            loader.part(PresenceStage).add(word, Statement(row.where, *place, _present(cell, name)))
        else:
            others[name] = cell
    return others


READERS = [
    Reader(
        "a table of presence",
        Stage.RESULTS,
        read_presence,
        {"word": LEMMA, "period": PERIOD, "sense": SENSE, "present": "present presence attested"},
        {"annotator": ANNOTATOR, "gloss": "gloss definition meaning"}
        | {name: name for name in ("adjudicator", "proof", "quorum", "comment", "count", "basis")},
    )
]
