"""Reads the tables of word usage graphs, which the DURel tool and PhiTag share in part."""

from dataclasses import replace
from functools import cache, lru_cache, partial

from lscd_core.graph import CANNOT_DECIDE, SCALE
from lscd_site.annotation.exchange.clusters import ClusterStage
from lscd_site.annotation.exchange.columns import ANNOTATOR, JUDGMENT, LEMMA, PERIOD, TARGET
from lscd_site.annotation.exchange.labels import Label
from lscd_site.annotation.exchange.listed import PairStage
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.locating import SYSTEM, Locator
from lscd_site.annotation.exchange.problems import Problem, Problems
from lscd_site.annotation.exchange.readers import MISSING, Reader, Row, Stage, whole_number
from lscd_site.annotation.exchange.tables import Table
from lscd_site.annotation.models import Task

SECOND = "identifier2_is"


def read_use(loader: Loader, row: Row) -> None:
    word = loader.words.get(row.need("lemma"), exact=True)
    loader.folders[row.table.folder].add(word)
    loader.usages.add(
        row.where,
        word=word,
        lemma=row["lemma"],
        identifier=row["identifier"] or row.extra.get(SYSTEM, "").strip() or row.need("identifier"),
        period=row["grouping"],
        context=row.cells["context"],
        target=row["target"],
        sentence=row["sentence"],
        pos=row["pos"],
        date=row["date"],
        description=row["description"],
        extra=row.extra,
    )


@lru_cache(maxsize=64)
def judgment_value(text: str) -> int | None:
    """None for a judgment that was not made."""
    if text.casefold() in MISSING:
        return None
    if (value := whole_number(text, "judgment")) not in (CANNOT_DECIDE, *SCALE):
        raise Problem(f"the judgment “{text}” is not 1, 2, 3, 4, or 0 for cannot decide")
    return value


class PairReader(Reader):
    """Its `read` gets rows whose two identifiers are the usages' own, and the `word` as an id."""

    def load(self, loader: Loader, table: Table) -> None:
        locator = loader.part(Locator)
        translation = cache(partial(self._translation, loader, table))

        def read(row: Row) -> None:
            _put_lemma_last(loader, row)
            first, second = row.need("identifier1"), row.need("identifier2")
            row.word = locator.word(row, first)
            if (own := translation(row.word)) is None:
                return
            if own:
                row.cells["identifier1"] = own.get(first, first)
                row.cells["identifier2"] = own.get(second, second)
            self.read(loader, row)

        loader.each(self.rows(table, loader.problems), read)

    def _translation(self, loader: Loader, table: Table, word: int) -> dict[str, str] | None:
        """The DURel tool's numbers, if the table goes by those. None if that cannot be told."""
        system, own = loader.part(Locator).system_identifiers(word), loader.usages.known(word)
        if all(name not in own or name == meant for name, meant in system.items()):
            return system
        used = set()
        for row in self.rows(table, Problems()):
            _put_lemma_last(loader, row)
            if not row["lemma"] or loader.words.find(row["lemma"]) == word:
                used |= {row["identifier1"], row["identifier2"]}
        as_own, as_system = len(used & own.keys()), len(used & system.keys())
        if as_own == as_system and any(system.get(name, name) != name for name in used):
            cause = f"its identifiers fit both “identifier” and “{SYSTEM}” of the uses"
            loader.problems.add(row.where, f"{cause}. Rename or remove the one that is not meant")
            return None
        return system if as_system > as_own else {}


def _put_lemma_last(loader: Loader, row: Row) -> None:
    """The DURel tool's instances name the lemma first in the header, and last in the rows."""
    cells, find = row.cells, loader.words.find
    if row["lemma"] and not find(row["lemma"]) and find(row["identifier2"]):
        shifted = cells["lemma"], cells["identifier1"], cells["identifier2"]
        cells["identifier1"], cells["identifier2"], cells["lemma"] = shifted


def read_judgment(loader: Loader, row: Row, *, decision: bool = False) -> None:
    if (value := judgment_value(row["judgment"])) is None:
        loader.notes["Rows without a judgment"] += 1
        return
    names: tuple[str, ...] = row["identifier1"], row["identifier2"]
    task, sense = Task.PAIRS, None
    if not decision and (rated := _rated_sense(loader, row)):
        task, (names, sense) = Task.RATINGS, rated
    details = row["comment"], row["round"], row.extra, decision
    loader.labels.add(
        Label(row.where, task, row.word, names, row.need("annotator"), value, sense, *details)
    )


def _rated_sense(loader: Loader, row: Row) -> tuple[tuple[str, ...], int] | None:
    """The usage and the sense, if the row links those and not two usages."""
    senses, usages = loader.senses(row.word).ids, loader.usages.known(row.word)
    first, second = row["identifier1"], row["identifier2"]
    if first in senses and first not in usages:
        return (second,), senses[first]
    if second not in senses or row["second"] == "usage":
        return None
    if second not in usages or row["second"] == "sense":
        return (first,), senses[second]
    if senses[second] in loader.senses.described:
        raise Problem(
            f"“{second}” names both a usage and a sense. "
            f"Add a column “{SECOND}” that says “usage” or “sense”"
        )
    return None


def read_instance(loader: Loader, row: Row) -> None:
    pair = row["identifier1"], row["identifier2"]
    loader.part(PairStage).add(row.where, row.word, pair, row["name"], row.extra)


def read_sense(loader: Loader, row: Row) -> None:
    word = loader.part(Locator).word(row)
    loader.senses.describe(word, row.need("sense"), row["gloss"], row.extra)


def read_cluster(loader: Loader, row: Row) -> None:
    cluster, identifier = whole_number(row.need("cluster"), "cluster"), row.need("identifier")
    if cluster < -1:
        raise Problem(f"the cluster {cluster} is below -1, which stands for noise")
    loader.part(ClusterStage).add(loader.part(Locator).word(row, identifier), identifier, cluster)


_PAIR = {f"identifier{n}": f"identifier{n} identifier_{n} id{n} id_{n}" for n in "12"}

USES = Reader(
    "a uses file",
    Stage.USAGES,
    read_use,
    {"lemma": "lemma", "identifier": "identifier dataid data_id", "context": "context"},
    {
        "grouping": PERIOD,
        "target": TARGET,
        "sentence": "indexes_target_sentence indices_target_sentence",
        **{name: name for name in ("pos", "date", "description")},
    },
    ("uses",),
)
JUDGMENTS = PairReader(
    "a judgments file",
    Stage.LABELS,
    read_judgment,
    _PAIR | {"judgment": f"{JUDGMENT} label", "annotator": ANNOTATOR},
    {"lemma": LEMMA, "comment": "comment", "round": "round", "second": SECOND},
    ("judgments", "annotations"),
)
DECISIONS = replace(
    JUDGMENTS,
    title="a file of decisions",
    read=partial(read_judgment, decision=True),
    required=JUDGMENTS.required | {"annotator": "adjudicator"},
    files=(),
)
INSTANCES = PairReader(
    "a list of pairs",
    Stage.INSTANCES,
    read_instance,
    _PAIR,
    {"lemma": LEMMA, "name": "instance"},
    ("instances",),
)
SENSES = Reader(
    "a senses file",
    Stage.SENSES,
    read_sense,
    {"sense": "identifier_sense senseid", "gloss": "description_sense definition"},
    {"lemma": LEMMA},
)
CLUSTERS = Reader(
    "a clusters file",
    Stage.RESULTS,
    read_cluster,
    {"identifier": "identifier", "cluster": "cluster"},
    {"lemma": LEMMA},
)
READERS = [USES, JUDGMENTS, DECISIONS, INSTANCES, SENSES, CLUSTERS]
