"""Reads PhiTag's instances and judgments. Its uses and senses are read like those of WUGs."""

from collections import defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from lscd_core.graph import CANNOT_DECIDE, SCALE
from lscd_site.annotation.exchange.columns import ANNOTATOR
from lscd_site.annotation.exchange.formats.wug_readers import judgment_value
from lscd_site.annotation.exchange.labels import Label
from lscd_site.annotation.exchange.listed import PairStage
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.locating import Locator
from lscd_site.annotation.exchange.problems import Problem, TableProblem, Where
from lscd_site.annotation.exchange.readers import MISSING, Reader, Row, Stage
from lscd_site.annotation.kinds.senses import naming
from lscd_site.annotation.models import Task

NO_LABEL = "-"
GRADED, FITS = "1,2,3,4", "1,0"
"""The label sets of the scale, and of the best-sense task."""


class Instance(NamedTuple):
    task: Task
    word: int
    usages: tuple[str, ...]
    sense: int | None
    non_label: str


def is_best_sense(row: Row) -> bool:
    labels = {label.strip() for label in row["labels"].split(",")}
    if labels != {"0", "1"} and not labels <= {"", *map(str, (CANNOT_DECIDE, *SCALE))}:
        raise Problem(f"the label set “{row['labels']}” is neither 1,2,3,4 nor 1,0")
    return labels == {"0", "1"}


def data_ids(row: Row) -> list[tuple[str, str]]:
    """The ways to cut `dataIDs` in two: an identifier may itself hold a comma."""
    text = row.need("dataIDs")
    cuts = [at for at, character in enumerate(text[:1001]) if character == ","]
    if not cuts:
        raise Problem(f"the dataIDs “{text}” are not two identifiers with a comma between them")
    return [(text[:at].strip(), text[at + 1 :].strip()) for at in cuts]


def label_of(row: Row, non_label: str, *, best_sense: bool) -> int | None:
    """Call it for labels that are not missing. None is PhiTag's “cannot decide”."""
    if row["label"] in (non_label, NO_LABEL):
        return None
    value = judgment_value(row["label"])
    if best_sense and value not in (0, 1):
        raise Problem(f"the label “{row['label']}” is not 1, 0 or {non_label or NO_LABEL}")
    return value


def comment_of(row: Row) -> str:
    return "" if row["comment"] == NO_LABEL else row["comment"]


class Study:
    """The instances of the import, and each annotator's answers about a usage's senses."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._instances: dict[PurePosixPath, dict[str, Instance | None]] = defaultdict(dict)
        self._fits: dict[tuple[int, tuple[str, ...], str], dict[int, int | None]] = {}
        self._details: dict[tuple[int, tuple[str, ...], str], tuple[Where, str]] = {}

    def instance(self, row: Row) -> None:
        known, name = self._instances[row.table.folder], row.need("instanceID")
        earlier = known.setdefault(name, None)  # If it has a problem, its judgments add none.
        instance = known[name] = self._instance(row)
        if earlier and earlier != instance:
            raise Problem(f"an earlier row has the instanceID “{name}” for other dataIDs")
        if instance.task == Task.PAIRS:
            pairs = self._loader.part(PairStage)
            pairs.add(row.where, instance.word, instance.usages, name, row.extra)

    def _instance(self, row: Row) -> Instance:
        loader, best_sense, problems = self._loader, is_best_sense(row), []
        for first, second in data_ids(row):
            try:
                word = loader.part(Locator).word(row, first)
                loader.usages.id_of(word, first)
                sense = loader.senses(word).ids.get(second)
                if sense and (best_sense or second not in loader.usages.known(word)):
                    task = Task.SENSES if best_sense else Task.RATINGS
                    return Instance(task, word, (first,), sense, row["non_label"])
                if best_sense:
                    raise Problem(f"no sense of this word has the identifier “{second}”")
                loader.usages.id_of(word, second)
                return Instance(Task.PAIRS, word, (first, second), None, row["non_label"])
            except Problem as problem:
                problems.append(problem)
        raise problems[0]

    def judgment(self, row: Row) -> None:
        known = self._instances[row.table.folder]
        if not known:
            raise TableProblem("the instances that it refers to must be imported along with it")
        if row.need("instanceID") not in known:
            raise Problem(f"no instance has the instanceID “{row['instanceID']}”")
        if row["label"].casefold() in MISSING:
            self._loader.notes["Rows without a judgment"] += 1
        elif instance := known[row["instanceID"]]:
            task, word, usages, sense, non_label = instance
            value = label_of(row, non_label, best_sense=task == Task.SENSES)
            annotator, comment = row.need("annotator"), comment_of(row)
            if task == Task.SENSES and sense:
                key = word, usages, annotator
                if self._fits.setdefault(key, {}).setdefault(sense, value) != value:
                    raise Problem("an earlier row has another label for this by the same annotator")
                where, said = self._details.get(key, (row.where, ""))
                self._details[key] = where, said if comment in said else f"{said} {comment}".strip()
            else:
                details = sense, comment, row["round"], row.extra
                value = value or CANNOT_DECIDE
                self._loader.labels.add(
                    Label(row.where, task, word, usages, annotator, value, *details)
                )

    def finish(self) -> None:
        """One label for all of an annotator's answers about a usage."""
        for key, fits in self._fits.items():
            where, comment = self._details[key]
            chosen = [sense for sense, fit in fits.items() if fit]
            label = Label(where, Task.SENSES, *key, CANNOT_DECIDE, comment=comment)
            if chosen or None not in fits.values():
                value, sense, several = map(naming(chosen).get, ("value", "sense_id", "several"))
                label = label._replace(value=value, sense=sense, several=several)  # type: ignore[arg-type]
            self._loader.labels.add(label)


INSTANCES = Reader(
    "PhiTag’s instances",
    Stage.INSTANCES,
    lambda loader, row: loader.part(Study).instance(row),
    {"instanceID": "instanceid instance_id", "dataIDs": "dataids data_ids"},
    {"labels": "label_set", "non_label": "non_label"},
    ("instances",),
)
JUDGMENTS = Reader(
    "PhiTag’s judgments",
    Stage.LABELS,
    lambda loader, row: loader.part(Study).judgment(row),
    {"instanceID": "instanceid instance_id", "label": "label", "annotator": ANNOTATOR},
    {"comment": "comment", "round": "round"},
    ("judgments",),
)
