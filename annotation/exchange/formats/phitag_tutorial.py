"""PhiTag's `tutorial` folder. Its texts become the task's tutorial, and never project data."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from lscd_core.graph import CANNOT_DECIDE
from lscd_site.annotation.exchange.formats import phitag_readers, wug_readers
from lscd_site.annotation.exchange.formats.phitag_readers import (
    FITS,
    GRADED,
    NO_LABEL,
    comment_of,
    data_ids,
    is_best_sense,
    label_of,
)
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.names import MAX_NAME
from lscd_site.annotation.exchange.problems import Problem, TableProblem
from lscd_site.annotation.exchange.readers import MISSING, Reader, Row
from lscd_site.annotation.exchange.usages import target_in
from lscd_site.annotation.models import Task
from lscd_site.annotation.training import tutorial
from lscd_site.datasets import spans
from lscd_site.datasets.models import Project

MAX_ROWS = 50_000


class Tutorial:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._uses: dict[str, tuple[str, list[str]]] = {}
        self._glosses: dict[str, str] = {}
        self._instances: dict[str, tuple[Task, str, str, str]] = {}
        self._answers: dict[str, tuple[int | None, str]] = {}

    def use(self, row: Row) -> None:
        lemma, context = row.need("lemma")[:MAX_NAME], row.cells["context"]
        target = spans.parse_spans(target_in(lemma, context, row["target"])[0])
        _put(self._uses, row.need("identifier"), (lemma, spans.segments(context, target)))

    def sense(self, row: Row) -> None:
        _put(self._glosses, row.need("sense"), row["gloss"] or row["sense"])

    def instance(self, row: Row) -> None:
        best_sense = is_best_sense(row)
        for first, second in data_ids(row):
            is_pair = not best_sense and second in self._uses
            if first in self._uses and (is_pair or second in self._glosses):
                task = Task.PAIRS if is_pair else Task.SENSES if best_sense else Task.RATINGS
                return _put(
                    self._instances, row.need("instanceID"), (task, first, second, row["non_label"])
                )
        raise Problem(f"the tutorial has no uses or senses with the dataIDs “{row['dataIDs']}”")

    def judgment(self, row: Row) -> None:
        if not (instance := self._instances.get(row.need("instanceID"))):
            raise Problem(f"the tutorial has no instance with the instanceID “{row['instanceID']}”")
        if row["label"].casefold() not in MISSING:
            label = label_of(row, instance[3], best_sense=instance[0] == Task.SENSES)
            _put(self._answers, row["instanceID"], (label, comment_of(row)))

    def finish(self) -> None:
        loader, examples = self._loader, defaultdict(list)
        for task, example in self._examples():
            examples[task].append(example)

        def store() -> None:
            for task, found in examples.items():
                loader.added["tutorial example"] += tutorial.store(loader.project, task, found)

        loader.when_publishing.append(store)

    def _examples(self) -> Iterator[tuple[Task, dict[str, Any]]]:
        choices = defaultdict(list)
        for name, (task, first, second, _non_label) in self._instances.items():
            if name not in self._answers:
                self._loader.notes["Tutorial instances left out for want of an answer"] += 1
                continue
            (lemma, usage), (label, comment) = self._uses[first], self._answers[name]
            example = {"lemma": lemma, "label": label or CANNOT_DECIDE, "explanation": comment}
            if task == Task.PAIRS:
                yield task, example | {"usages": [usage, self._uses[second][1]]}
            elif task == Task.RATINGS:
                yield task, example | {"usages": [usage], "gloss": self._glosses[second]}
            else:
                choices[first].append((self._glosses[second], label, comment))
        for first, offered in choices.items():
            (lemma, usage), (options, labels, comments) = (
                self._uses[first],
                zip(*offered, strict=True),
            )
            if labels.count(1) != 1 and set(labels) != {None}:
                self._loader.notes["Tutorial examples left out, as no one sense is right"] += 1
                continue
            example = {"lemma": lemma, "usages": [usage], "options": list(options)}
            label = labels.index(1) + 1 if 1 in labels else CANNOT_DECIDE
            explanation = " ".join(dict.fromkeys(filter(None, comments)))
            yield Task.SENSES, example | {"label": label, "explanation": explanation}


def _put[V](known: dict[str, V], name: str, value: V) -> None:
    if len(known) >= MAX_ROWS:
        raise TableProblem(f"a tutorial’s table can have {MAX_ROWS:,} rows at most")
    if known.setdefault(name, value) != value:
        raise Problem(f"an earlier row says something else about “{name}”")


def tables(project: Project) -> dict[str, list[tuple]]:
    """The project's tutorials as the cells of PhiTag's files."""
    rows: dict[str, list[tuple]] = {n: [] for n in ("uses", "senses", "instances", "judgments")}
    for example in project.examples.all():
        uses = [f"use{len(rows['uses']) + n}" for n in range(len(example.usages))]
        for name, parts in zip(uses, example.usages, strict=True):
            target = spans.format_spans(spans.between(parts))
            rows["uses"].append((name, "".join(parts), target, "", example.lemma))
        seconds = uses[1:]
        for gloss in example.options or filter(None, [example.gloss]):
            seconds.append(f"sense{len(rows['senses'])}")
            rows["senses"].append((seconds[-1], gloss, example.lemma))
        for n, second in enumerate(seconds, 1):
            name, labels = str(len(rows["instances"])), FITS if example.options else GRADED
            label = int(n == example.label) if example.options else example.label
            rows["instances"].append((name, f"{uses[0]},{second}", labels, NO_LABEL))
            answer = label if example.label else NO_LABEL
            rows["judgments"].append((name, answer, example.explanation, "gold_annotator"))
    return rows


def _reader(like: Reader, read: Callable[[Tutorial, Row], None]) -> Reader:
    return replace(
        like,
        title="part of a tutorial",
        read=lambda loader, row: read(loader.part(Tutorial), row),
        in_tutorial=True,
    )


READERS = [
    _reader(wug_readers.USES, Tutorial.use),
    _reader(wug_readers.SENSES, Tutorial.sense),
    _reader(phitag_readers.INSTANCES, Tutorial.instance),
    _reader(phitag_readers.JUDGMENTS, Tutorial.judgment),
]
