"""Items that a researcher names by their usages' identifiers, in a table or through the API."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from io import BytesIO
from itertools import batched, islice
from pathlib import PurePosixPath
from typing import NamedTuple

from django.core.files import File
from django.utils.translation import gettext as _

from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.exchange.opening import tables_in
from lscd_site.annotation.exchange.problems import Problem, Problems, Where
from lscd_site.annotation.exchange.sources import Source
from lscd_site.annotation.exchange.tables import column_key
from lscd_site.annotation.kinds import KINDS
from lscd_site.datasets.models import Project, Usage, Word
from lscd_site.errors import Refusal

MAX_ROWS = 200_000
MAX_BYTES = 50 * 1024**2
COLUMNS = {
    "lemma": "lemma",
    "word": "lemma",
    "identifier1": "identifier1",
    "identifier_1": "identifier1",
    "identifier": "identifier1",
    "id1": "identifier1",
    "identifier2": "identifier2",
    "identifier_2": "identifier2",
    "id2": "identifier2",
}

type Entry = tuple[Where, Mapping[str, str]]


class Row(NamedTuple):
    word: int
    usage: int
    other: int | None


def read(project: Project, task: str, file: File) -> list[Row]:
    """The items of a table."""
    if file.size > MAX_BYTES:
        raise Refusal(_("A list can have at most %s MB.") % (MAX_BYTES // 1024**2))
    name = PurePosixPath(PurePosixPath(file.name or "").name)
    try:
        entries = _entries(Source(name, partial(BytesIO, file.read())), _wanted(task))
        return _resolve(project, task, entries)
    except Problem as problem:
        raise Refusal(f"{name}: {problem}") from problem


def named(project: Project, task: str, items: Iterable[Mapping[str, str]]) -> list[Row]:
    """A row for each of the items of a request, which have the columns of a table as keys."""
    return _resolve(project, task, ((Where("items", n), x) for n, x in enumerate(items, 1)))


def _resolve(project: Project, task: str, given: Iterable[Entry]) -> list[Row]:
    """A row for each entry, or a refusal that lists all that are wrong."""
    entries, wanted = list(islice(given, MAX_ROWS + 1)), _wanted(task)
    if len(entries) > MAX_ROWS:
        raise Refusal(_("A list can have at most %s rows.") % f"{MAX_ROWS:,}")
    names = {entry.get(column, "") for _where, entry in entries for column in wanted}
    known: dict[str, list] = defaultdict(list)
    for some in batched(
        {form for name in names for form in (name, name.strip())}, 5000, strict=False
    ):
        usages = Usage.objects.filter(word__in=project.words.all(), identifier__in=some)
        for usage in usages.values_list("identifier", "id", "word_id", "excluded", named=True):
            known[usage.identifier].append(usage)
    lemmas = dict(project.words.values_list("id", "lemma"))
    rows, problems = [], Problems()
    for where, entry in entries:
        try:
            rows.append(
                _row([entry.get(c, "") for c in wanted], entry.get("lemma", ""), known, lemmas)
            )
        except Problem as problem:
            problems.add(where, problem)
    problems.refuse_if_any()
    return rows


def imported(words: Iterable[Word]) -> list[Row]:
    pairs = ListedPair.objects.filter(word__in=words, usage__excluded=False, other__excluded=False)
    rows = pairs.order_by("id").values_list("word", "usage", "other")
    return list(map(Row._make, rows))


def _wanted(task: str) -> list[str]:
    return ["identifier1", "identifier2"][: 2 if KINDS[task].asks == "pair" else 1]


def _entries(source: Source, wanted: list[str]) -> Iterator[Entry]:
    def score(header: list[str]) -> int:
        return len({COLUMNS.get(column_key(name)) for name in header} - {None})

    found = False
    for table in tables_in(source, score):
        columns = [COLUMNS.get(column_key(name), "") for name in table.header]
        if set(wanted) <= set(columns):
            found = True
            for number, cells in table.rows():
                yield Where(table.name, number), dict(zip(columns, cells, strict=False))
    if not found:
        needed = " and ".join(wanted) if len(wanted) > 1 else "identifier"
        raise Problem(f"the list needs a header with {needed}")


def _row(names: list[str], lemma: str, known: dict[str, list], lemmas: dict[int, str]) -> Row:
    lemma = unicodedata.normalize("NFC", lemma).strip()
    sides = []
    for name in names:
        usages = known.get(name) or known.get(name.strip(), [])
        exact = [u for u in usages if lemmas[u.word_id] == lemma]
        loose = [u for u in usages if not lemma or lemmas[u.word_id].casefold() == lemma.casefold()]
        if not (matches := exact or loose):
            raise Problem(f"{f'“{lemma}”' if lemma else 'the project'} has no usage “{name}”")
        sides.append({usage.word_id: usage for usage in matches})
    words = set.intersection(*map(set, sides))
    if len(words) != 1:
        raise Problem(
            "several words have such usages. Add a column lemma"
            if words
            else "the usages belong to different words"
        )
    word = words.pop()
    if out := [side[word].identifier for side in sides if side[word].excluded]:
        raise Problem(f"the usage “{out[0]}” was left out by an adjudicator")
    first, *rest = sorted(side[word].id for side in sides)
    if rest == [first]:
        raise Problem("a usage is paired with itself")
    return Row(word, first, rest[0] if rest else None)
