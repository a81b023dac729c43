"""Reads pair tables: a word, two sentences, and a column for each annotator."""

import re
from collections import Counter
from itertools import islice

from lscd_site.annotation.exchange.columns import ANNOTATOR, IGNORED, JUDGMENT, LEMMA
from lscd_site.annotation.exchange.formats.wug_readers import judgment_value
from lscd_site.annotation.exchange.labels import Label
from lscd_site.annotation.exchange.listed import PairStage
from lscd_site.annotation.exchange.loader import Loader
from lscd_site.annotation.exchange.marks import unmark
from lscd_site.annotation.exchange.names import tidy
from lscd_site.annotation.exchange.problems import Problem
from lscd_site.annotation.exchange.readers import MISSING, Reader, Row, Stage
from lscd_site.annotation.exchange.tables import Table, column_key
from lscd_site.annotation.exchange.usages import digest
from lscd_site.annotation.models import Task
from lscd_site.datasets import spans
from lscd_site.datasets.ordering import chronological

BY = "judgment by "
"""Starts the fields of annotators' columns."""
_YEARS = re.compile(r"(?<!\d)\d{4}s?(?:\s*[-–_]\s*\d{4})?(?!\d)")
_TEXT = r"(?:sentences?|sent|context|text|usage|use|example)"
_ORDER = "old|new|older|newer|early|earlier|late|later|first|second|left|right"
_SIDE = rf"(?:\d{{1,4}}s?(?:_\d{{4}})?|t\d|[ab]|{_ORDER})"
_SENTENCE = re.compile(
    rf"{_TEXT}_?(?:(?:from|in|of)_)?\(?{_SIDE}\)?|{_SIDE}_{_TEXT}|sentence[12]_.*"
)
_SCORE = re.compile(r"(?:score|judge?ment|rating|label)(?:[\s_-]+|(?=\d))(.+)", re.I)
_PERSON = re.compile(r"(?:annotator|anno|ann|rater|coder|worker)(?:[\s_-]+\S.*|\d+)", re.I)
_ABOUT = "mean|avg|average|median|majority|gold|sum|sd|std|count|agreement|comments?|notes?"
_ABOUT += "|final|total|consensus|adjudicated|diff|difference|confidence|id"
_SUMMARY = re.compile(rf"(?:.*_)?(?:{_ABOUT})(?:_.*)?")
_NOBODY = {"", IGNORED, "round", "batch", "set", "group", "grouping", "period"}
_FEW = 200


class PairTableReader(Reader):
    def knows(self, key: str) -> bool:
        return bool(_SENTENCE.fullmatch(key)) or super().knows(key)

    def match(self, header: list[str]) -> dict[str, int]:
        found, keys = super().match(header), list(map(column_key, header))
        sides = [at for at, key in enumerate(keys) if _SENTENCE.fullmatch(key)]
        sides = sides or [at for at, key in enumerate(keys) if _YEARS.fullmatch(key)]
        if len(sides) == 2:
            sides.sort(key=lambda at: chronological(keys[at]))
            found["sentence1"], found["sentence2"] = sides
        if "sentence2" in found and not {"annotator", "judgment"} <= found.keys():
            for at, name in enumerate(map(str.strip, header)):
                if at not in found.values() and (annotator := annotator_in(name)):
                    found[BY + (name if BY + annotator in found else annotator)] = at
        return found

    def columns(self, table: Table) -> dict[str, int]:
        """If no name says whose judgments a column holds, a column of scale values does."""
        found = self.match(table.header)
        if "judgment" in found or _people(found):
            return found
        filled, on_scale = Counter[int](), Counter[int]()
        for _, cells in islice(table.rows(), _FEW):
            for at, cell in enumerate(map(str.strip, cells)):
                filled[at] += cell.casefold() not in MISSING
                on_scale[at] += bool(re.fullmatch(r"[0-4](?:[.,]0*)?", cell))
        for at, name in enumerate(map(str.strip, table.header)):
            free = at not in found.values() and column_key(name) not in _NOBODY
            if free and 2 * on_scale[at] > filled[at] and not _SUMMARY.fullmatch(column_key(name)):
                found[BY + name] = at
        if "annotator" in found and len(people := _people(found)) == 1:
            found["judgment"] = found.pop(BY + people[0])
        return found

    def load(self, loader: Loader, table: Table) -> None:
        found = self.columns(table)
        years = [_YEARS.search(table.header[found[f"sentence{n}"]]) for n in "12"]
        periods = [re.sub(r"\s*[-–_]\s*", "-", year[0]) for year in years if year]
        defaults = dict(zip("12", periods if len(set(periods)) == 2 else "12", strict=True))
        if (people := _people(found)) and "judgment" in found:
            raise Problem(
                f"the column “{table.header[found['judgment']].strip()}” may be one more annotator "
                "or the result of the others. Say that it is one annotator’s judgments (scores), "
                "or leave it out (ignore)"
            )
        if "judgment" not in found:
            remark = f"Annotators’ columns: {', '.join(people[:30]) or 'none, so no judgments'}."
            loader.remarks += [remark] * (remark not in loader.remarks)

        def read(row: Row) -> None:
            for n, period in defaults.items():
                if f"period{n}" not in found:
                    row.cells[f"period{n}"] = period
            self.read(loader, row)

        loader.each(self.rows(table, loader.problems), read)


def _people(found: dict[str, int]) -> list[str]:
    return [field.removeprefix(BY) for field in found if field.startswith(BY)]


def annotator_in(column: str) -> str | None:
    """Whose judgments a column holds, if its name says so."""
    if named := re.fullmatch(r"judgment[ _]by[ _](.+)", column, re.IGNORECASE):
        return named[1]
    if _SUMMARY.fullmatch(column_key(column)):
        return None
    if score := _SCORE.fullmatch(column):
        return score[1]
    return column if _PERSON.fullmatch(column) else None


def read_pair(loader: Loader, row: Row) -> None:
    # Our own exports, which name their usages, tell Essen from essen.
    word = loader.words.get(row.need("word"), exact=bool(row["identifier1"]))
    pair = _usage(loader, row, word, "1"), _usage(loader, row, word, "2")
    given = [(f.removeprefix(BY), row[f]) for f in row.cells if f.startswith(BY)]
    loader.part(PairStage).add(row.where, word, pair, row["id"], row.extra)
    for annotator, text in [*given, (row["annotator"], row["judgment"])]:
        if (value := judgment_value(text)) is not None:
            loader.labels.add(Label(row.where, Task.PAIRS, word, pair, annotator, value))


def _usage(loader: Loader, row: Row, word: int, n: str) -> str:
    """A sentence that comes in several pairs, with the same target and period, is one usage."""
    if not (text := row[f"sentence{n}"]):
        raise Problem(f"sentence {n} is empty")
    context, marked = unmark(row.cells[f"sentence{n}"] if row[f"identifier{n}"] else text)
    period = row[f"period{n}"]
    if not (identifier := row[f"identifier{n}"]):
        start = (marked[0] if marked else spans.locate(row["word"], context) or (0,))[0]
        identifier = digest(period, f"{len(tidy(context[:start]))} {context}")
    loader.usages.add(
        row.where,
        word=word,
        lemma=row["word"],
        identifier=identifier,
        period=period,
        context=context,
        target=spans.format_spans(marked),
        extra={},
    )
    return identifier


READER = PairTableReader(
    "a table of pairs",
    Stage.USAGES,
    read_pair,
    {"word": LEMMA, "sentence1": "sentence1 sent1", "sentence2": "sentence2 sent2"},
    {
        "id": "id pair_id pair instance index no nr number # unnamed:_0",
        "mean": "mean",
        "annotator": ANNOTATOR,
        "judgment": f"{JUDGMENT} label",
        **{f"identifier{n}": f"identifier{n} identifier_{n} id{n} id_{n}" for n in "12"},
        **{f"period{n}": f"period{n} period_{n} grouping{n} grouping_{n}" for n in "12"},
    },
)
