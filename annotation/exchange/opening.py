from lscd_site.annotation.exchange import delimited, workbooks
from lscd_site.annotation.exchange.sources import WORKBOOK_SUFFIXES, Source
from lscd_site.annotation.exchange.tables import Score, Table


def tables_in(source: Source, score: Score) -> list[Table]:
    """A text file's table, or a workbook's sheets. Raises Problem, and so may their `rows`."""
    if source.path.suffix.lower() in WORKBOOK_SUFFIXES:
        return workbooks.sheets(source, score)
    return [delimited.table(source, score)]
