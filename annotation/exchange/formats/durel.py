"""The DURel tool's download: the tables of word usage graphs, side by side in one folder."""

from django.utils.translation import gettext_lazy as _

from lscd_site.annotation.exchange.formats import common, wug
from lscd_site.annotation.exchange.formats.base import Export, Format
from lscd_site.annotation.exchange.formats.wug_readers import READERS
from lscd_site.annotation.exchange.writing import FileNames, write_table


def write(export: Export) -> None:
    file_names = FileNames()
    for evidence, _gold in export.words():
        name, lemma = file_names.of(evidence.word.lemma), {"lemma": evidence.word.lemma}
        for table, columns, rows in wug.tables(export, evidence):
            write_table(export.folder / f"{name}_{table}.csv", columns, (r | lemma for r in rows))
    common.write(export, ".csv")


FORMAT = Format(_("DURel tool: uses and judgments of each word, in one folder"), READERS, write)
