"""Pair tables: one row for each pair, and a column for each annotator."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from statistics import fmean
from typing import Any

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.exchange.formats import common
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.pair_readers import READER, annotator_in
from lscd_site.annotation.exchange.marks import mark
from lscd_site.annotation.exchange.models import ListedPair
from lscd_site.annotation.exchange.writing import TableWriter
from lscd_site.annotation.models import Annotator, Judgment, Task
from lscd_site.datasets.ordering import natural
from lscd_site.errors import Refusal

MAX_ANNOTATORS = 1000
SIDES = ["period1", "period2", "identifier1", "identifier2"]


def write_text(export: Export) -> None:
    columns, rows = _table(export)
    with TableWriter(export.folder / "pairs.tsv", columns, quoted=True) as table:
        table.write(rows)
    common.write(export, ".tsv")


def write_workbook(export: Export) -> None:
    from lscd_site.annotation.exchange import spreadsheets  # openpyxl is slow to load.

    columns, rows = _table(export)
    spreadsheets.write_table(export.folder / "pairs.xlsx", columns, rows)
    common.write(export, ".tsv")


def _table(export: Export) -> tuple[list[str], Iterator[dict[str, Any]]]:
    judged = Judgment.objects.filter(word__in=export.word_set, task=Task.PAIRS)
    people = Annotator.counting(export.project).filter(pk__in=judged.values("annotator"))
    scores = {pk: _column(export.annotator(pk)) for pk in people.values_list("id", flat=True)}
    if len(scores) > MAX_ANNOTATORS:
        raise Refusal(f"A pair table holds {MAX_ANNOTATORS:,} annotators. Choose the format wug.")
    listed = ListedPair.objects.filter(word__in=export.word_set).exclude(extra={})
    extras = (name for extra in listed.values_list("extra", flat=True).iterator() for name in extra)
    names = ["id", "word", "sent1", "sent2", "mean", *sorted(scores.values(), key=natural)]
    rows = (row for evidence, _gold in export.words() for row in _rows(export, evidence, scores))
    return list(dict.fromkeys([*names, *SIDES, *extras])), rows


def _column(annotator: str) -> str:
    """The most usual name that reads back as this annotator."""
    names = [f"score_{annotator}", f"judgment_by_{annotator}"]
    names = [annotator, *names] if annotator.startswith("annotator") else names
    return next(name for name in names if annotator_in(name) == annotator)


def _rows(export: Export, evidence: Evidence, scores: dict[int, str]) -> Iterator[dict[str, Any]]:
    """A pair has further rows where somebody judged it more than once."""
    usages = {usage.id: usage for usage in export.usages(evidence)}
    periods = export.names.periods
    order = {pk: position for position, pk in enumerate(periods)}
    listings: dict[tuple[int, int], list[Any]] = defaultdict(list)
    for listed in export.listed_pairs(evidence):
        listings[listed.usage_id, listed.other_id].append(listed)
    given: dict[tuple[int, int], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in evidence.judgments_of(Task.PAIRS):
        if row.annotator_id in scores:  # Not so for one who began while we were writing.
            given[row.usage_id, row.other_id][scores[row.annotator_id]].append(row.value)

    for pair in dict.fromkeys([*listings, *given]):
        sides = {"word": evidence.word.lemma}
        ends = sorted((usages[pk] for pk in pair), key=lambda usage: order.get(usage.period_id, 0))
        for n, usage in enumerate(ends, 1):
            sides[f"sent{n}"] = mark(usage.context, usage.target)
            sides[f"period{n}"] = periods.get(usage.period_id, "")
            sides[f"identifier{n}"] = usage.identifier
        for listed, *values in zip_longest(listings[pair], *given[pair].values()):
            row = {name: v for name, v in zip(given[pair], values, strict=True) if v is not None}
            decided = list(filter(None, values))
            named = listed.extra | {"id": listed.name} if listed else {}
            yield named | sides | row | {"mean": round(fmean(decided), 4) if decided else ""}


TEXT = Format(
    _("Pair table (TSV): a row for each pair, a column for each annotator"), [READER], write_text
)
WORKBOOK = Format(_("Pair table (Excel)"), [READER], write_workbook)
