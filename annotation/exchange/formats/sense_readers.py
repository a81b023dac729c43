"""Reads instances, inventories, sense labels and ratings of senses."""

from collections import defaultdict
from sys import intern
from typing import Any

from lscd_core.senses import majority
from lscd_site.annotation import evidence
from lscd_site.annotation.exchange.columns import ANNOTATOR, LEMMA, PERIOD, TARGET
from lscd_site.annotation.exchange.formats import presence_readers
from lscd_site.annotation.exchange.formats.sense_cells import (
    NO_ANSWER,
    SENSE,
    answer_in,
    is_plain,
    name_in,
    sense_key,
    split,
)
from lscd_site.annotation.exchange.labels import Label
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.problems import Problem, Where
from lscd_site.annotation.exchange.readers import Reader, Row, Stage, whole_number
from lscd_site.annotation.gold.senses import answers
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.kinds.senses import naming
from lscd_site.annotation.models import Task

DETAILS = {"pos": "pos", "date": "date", "description": "description"}
DETAILS |= {"sentence": "indexes_target_sentence"}
DESCRIPTION = {"sources": "sources source", "register": "register", "category": "category"}
DESCRIPTION |= {"examples": "examples"}

type Answer = tuple[int, ...]


class InstanceSenses:
    """The senses in tables of instances, which wait until all other labels are known.

    A sense without an annotator's name is gold. Where it merely repeats what other labels yield it
    adds nothing, since it would count as one more annotator who always agrees.
    """

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.rows: dict[int, list[tuple[str, int, str, str, str]]] = defaultdict(list)
        self.votes: dict[int, dict[str, tuple[Answer, ...]]] = defaultdict(dict)
        self.decisions: dict[int, dict[str, Answer]] = defaultdict(dict)
        self.rated: dict[int, set[str]] = defaultdict(set)

    def finish(self) -> None:
        loader = self._loader
        while self.rows:
            word, rows = self.rows.popitem()
            stored = self._stored_gold(word)
            for file, number, identifier, cell, annotator in rows:
                where = Where(file, number)
                try:
                    said = answer_in(cell, loader.senses(word))
                    label = _label(where, word, identifier, annotator, said)
                    if said == NO_ANSWER:
                        continue
                    if annotator:
                        loader.labels.add(label)
                    elif identifier in self.votes[word]:
                        self._reconcile(label, said)
                    elif identifier not in self.rated[word] and stored.get(identifier) != said:
                        loader.labels.add(label)
                except Problem as problem:
                    loader.problems.add(where, problem)

    def _reconcile(self, label: Label, said: Answer) -> None:
        word, (identifier,) = label.word, label.identifiers
        votes = [vote for vote in self.votes[word][identifier] if vote != NO_ANSWER]
        follows = self.decisions[word].get(identifier) or majority(votes)
        if not follows:
            self._loader.labels.add(label._replace(decision=True))
            self._loader.notes["Instances whose sense settles their annotators’ labels"] += 1
        elif follows != said:
            raise Problem(
                "the sense is not the one that follows from the file of labels. Empty this cell, "
                "or give the sense in that file, with a name in the column “adjudicator”"
            )

    def _stored_gold(self, word: int) -> dict[str, Answer]:
        project = self._loader.project
        if word in self._loader.words.new:
            return {}
        known = evidence.load(project, project.words.get(pk=word))
        return {known.identifiers[usage]: said for usage, said in answers(known).items()}


def _label(where: Where, word: int, name: str, who: str, said: Answer, **more: Any) -> Label:
    fields = naming(said) if said[0] > 0 else KINDS[Task.SENSES].fields(said[0])
    more |= {"value": fields["value"], "sense": fields["sense_id"], "several": fields["several"]}
    return Label(where, Task.SENSES, word, (name,), who, **more)


def read_instance(loader: Loader, row: Row) -> None:
    word, context = loader.words.get(row.need("word")), row.cells["text"]
    identifier = row["id"] or loader.usages.name(word, row.need("period"), context)
    loader.usages.add(
        row.where,
        word=word,
        lemma=row["word"],
        identifier=identifier,
        period=row["period"] and name_in(row, "period"),
        context=context,
        target=row["span"] or _span(row),
        **{field: row[field] for field in DETAILS},
        extra=row.extra,
    )
    if cell := intern(row["sense"]):
        if is_plain(key := sense_key(cell)):
            loader.senses(word).get(key)
        waiting = (*row.where, identifier, cell, intern(row["annotator"]))
        loader.part(InstanceSenses).rows[word].append(waiting)


def _span(row: Row) -> str:
    if not row["start"] and not row["end"]:
        return ""
    return "{}:{}".format(*(whole_number(row.need(edge), edge) for edge in ("start", "end")))


def read_label(loader: Loader, row: Row) -> None:
    word, name, part = (
        loader.known_word(row.need("word")),
        row.need("id"),
        loader.part(InstanceSenses),
    )
    said, who = answer_in(row["sense"], loader.senses(word)), row["adjudicator"] or row["annotator"]
    decision = bool(row["adjudicator"])
    loader.labels.add(
        _label(row.where, word, name, who, said, comment=row["comment"], decision=decision)
    )
    if word in part.rows:
        part.votes[word][name] = part.votes[word].get(name, ()) + (said,) * (not decision)
        if decision:
            part.decisions[word][name] = said


def read_rating(loader: Loader, row: Row) -> None:
    word, name = loader.known_word(row.need("word")), row.need("id")
    if not 0 <= (value := whole_number(row.need("rating"), "rating")) <= 4:
        raise Problem(f"the rating {value} is not 1 to 4, or 0 for cannot decide")
    sense = loader.senses(word).get(sense_key(name_in(row, "sense")))
    who, comment = row["annotator"], row["comment"]
    loader.labels.add(Label(row.where, Task.RATINGS, word, (name,), who, value, sense, comment))
    loader.part(InstanceSenses).rated[word].add(name)


def read_sense(loader: Loader, row: Row) -> None:
    word, key = loader.words.get(row.need("word")), sense_key(name_in(row, "sense"))
    extra = presence_readers.read_period_columns(loader, row, word, key)
    fields = {name: row[name] for name in DESCRIPTION}
    fields["examples"] = "\n".join(split(row["examples"]))
    loader.describe_sense(word, key, row["gloss"], extra, **fields)


def _computed_again(loader: Loader, row: Row) -> None:
    loader.notes["Rows of results, which are computed again and not imported"] += 1


_LABELLED = {"id": "identifier id", "word": LEMMA, "sense": SENSE}
_SAID = {"annotator": ANNOTATOR, "comment": "comment"}
READERS = [
    Reader(
        "a table of usages",
        Stage.USAGES,
        read_instance,
        {"text": "text context sentence usage example", "word": LEMMA, "period": PERIOD},
        {
            "sense": SENSE,
            "id": "identifier id instance_id usage_id",
            "span": TARGET,
            "start": "start target_start",
            "end": "end target_end",
            "annotator": ANNOTATOR,
            **DETAILS,
        },
    ),
    Reader(
        "a sense inventory",
        Stage.SENSES,
        read_sense,
        {"word": LEMMA, "sense": SENSE, "gloss": "gloss definition meaning"},
        DESCRIPTION,
    ),
    Reader(
        "a file of sense labels",
        Stage.LABELS,
        read_label,
        _LABELLED,
        _SAID | {"adjudicator": "adjudicator"},
    ),
    Reader("ratings of senses", Stage.LABELS, read_rating, _LABELLED | {"rating": "rating"}, _SAID),
    *(
        Reader(title, Stage.RESULTS, _computed_again, {"word": LEMMA} | {c: c for c in columns}, {})
        for title, columns in {
            "sense changes": ("grouping1", "grouping2", "labels", "gained", "lost"),
            "WiC pairs": ("identifier1", "identifier2", "same_sense"),
        }.items()
    ),
]
