"""Writes a sheet. Like the labelling page, it tells no period, date or identifier."""

import io
import math
from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.datavalidation import DataValidation

from lscd_site.annotation.exchange.sheets import layout
from lscd_site.annotation.exchange.spreadsheets import text_cell, usage_cell
from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.models import Enrolment, Item
from lscd_site.annotation.training import guidelines
from lscd_site.annotation.work.items import shown

TEXT_WIDTH, LINE_HEIGHT, MAX_HEIGHT = 62, 15, 409
AROUND = 650
"""The characters kept on each side of a target: a row of Excel can show about twice as many."""
_TOP, _BOLD = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
_TO_FILL = PatternFill("solid", fgColor="FFF8DC")


def workbook(enrolment: Enrolment, item_ids: list[int]) -> bytes:
    book = Workbook(write_only=True)
    items, guide, lists = map(book.create_sheet, ("Items", "Guidelines", "Choices"))
    _write_items(items, lists, enrolment, item_ids)
    _write_guide(guide, enrolment)
    book.save(content := io.BytesIO())
    return content.getvalue()


def _write_items(sheet: Any, lists: Any, enrolment: Enrolment, item_ids: list[int]) -> None:
    task = enrolment.study.task
    kind = KINDS[task]
    texts = {
        "pair": [_("usage A"), _("usage B")],
        "usage": [_("usage")],
        "sense": [_("usage"), _("sense")],
    }[kind.asks]
    header = [layout.CODE, _("word"), *texts, layout.ANSWER, layout.COMMENT]
    for at, width in enumerate([18, 16, *[TEXT_WIDTH] * len(texts), 22 if kind.graded else 45, 30]):
        sheet.column_dimensions[get_column_letter(at + 1)].width = width
    sheet.freeze_panes = "A2"
    sheet.append([_styled(text_cell(sheet, name), font=_BOLD) for name in header])

    rows = Item.objects.filter(pk__in=item_ids).values_list(
        "id", "word_id", "sense__gloss", "sense__key"
    )
    about = {pk: (word, gloss or key) for pk, word, gloss, key in rows}
    by_id = {item["id"]: item for item in shown(enrolment, item_ids)}
    rows_of: dict[int, list[int]] = defaultdict(list)
    for number, item in enumerate((by_id[pk] for pk in item_ids if pk in by_id), 2):
        word, gloss = about[item["id"]]
        usages = [_shortened(usage) for usage in item["usages"]]
        cells = [usage_cell(sheet, usage) for usage in usages]
        cells += [text_cell(sheet, gloss)] if kind.asks == "sense" else []
        longest = max(len(gloss or ""), *(sum(map(len, usage)) for usage in usages))
        lines = 1 + math.ceil(longest / (TEXT_WIDTH - 4))
        sheet.row_dimensions[number].height = min(lines * LINE_HEIGHT, MAX_HEIGHT)
        names = layout.code(enrolment.pk, item["id"]), item["lemma"]
        blanks = [_styled(text_cell(sheet, ""), fill=_TO_FILL), _styled(text_cell(sheet, ""))]
        sheet.append([*map(_styled, [*(text_cell(sheet, n) for n in names), *cells]), *blanks])
        rows_of[0 if kind.graded else word].append(number)
    _add_drop_downs(sheet, lists, task, rows_of, get_column_letter(len(header) - 1))


def _add_drop_downs(
    sheet: Any, lists: Any, task: str, rows_of: dict[int, list[int]], column: str
) -> None:
    lists.column_dimensions["A"].width = 80
    start = 1
    for word, numbers in rows_of.items():
        entries = layout.choices(task, word)
        for entry in [*entries, ""]:
            lists.append([text_cell(lists, entry)])
        end = start + len(entries) - 1
        source = f"{quote_sheetname(lists.title)}!$A${start}:$A${end}"
        # Without an error alert, so that typing just "4" is allowed. The upload checks the rest.
        cells = " ".join(f"{column}{number}" for number in numbers)
        if len(rows_of) == 1:
            cells = f"{column}{numbers[0]}:{column}{numbers[-1]}"
        sheet.data_validations.append(
            DataValidation("list", formula1=source, allow_blank=True, sqref=cells)
        )
        start = end + 2


def _write_guide(sheet: Any, enrolment: Enrolment) -> None:
    study = enrolment.study
    kind = KINDS[study.task]
    how = (
        _("Choose each answer from the list in the column “answer”, or type its number.")
        if kind.graded
        else _(
            "Choose each answer from the list in the column “answer”. For several senses, type "
            "what stands before their colons, with + between."
        )
    )
    keep = _("Leave the column “item” as it is. Rows without an answer can follow later.")
    sheet.column_dimensions["A"].width = 110
    for line in (study.name, str(kind.question)):
        sheet.append([_styled(text_cell(sheet, line), font=_BOLD)])
    for line in filter(None, [study.warning, how, keep, *guidelines.of(study).split("\n\n")]):
        sheet.append([])
        sheet.append([_styled(text_cell(sheet, line))])


def _styled(cell: Any, **styles: Any) -> Any:
    for name, style in ({"alignment": _TOP} | styles).items():
        setattr(cell, name, style)
    return cell


def _shortened(segments: list[str]) -> list[str]:
    if sum(map(len, segments)) <= 2 * AROUND:
        return segments
    if len(segments) == 1:
        return [f"{segments[0][: 2 * AROUND]} …"]
    before, *middle, after = segments
    return [
        f"… {before[-AROUND:]}" if len(before) > AROUND else before,
        *(f"{s[:AROUND]} … {s[-AROUND:]}" if len(s) > 2 * AROUND else s for s in middle),
        f"{after[:AROUND]} …" if len(after) > AROUND else after,
    ]
