"""The file formats. A new one is a module here and a line below."""

from lscd_site.annotation.exchange.formats import (
    comedi,
    common,
    durel,
    jsonl,
    pair_tables,
    phitag,
    senses,
    wug,
)
from lscd_site.annotation.exchange.formats.base import Format
from lscd_site.annotation.exchange.readers import Reader

FORMATS: dict[str, Format] = {
    "wug": wug.FORMAT,
    "senses": senses.FORMAT,
    "durel": durel.FORMAT,
    "phitag": phitag.FORMAT,
    "pairs": pair_tables.TEXT,
    "pairs-xlsx": pair_tables.WORKBOOK,
    "comedi": comedi.FORMAT,
    "jsonl": jsonl.FORMAT,
}
READABLE = [name for name, format in FORMATS.items() if format.readers]


def readers_for(format: str | None) -> list[Reader]:
    """Those of one format, or of all."""
    formats = [FORMATS[format]] if format else FORMATS.values()
    return list(dict.fromkeys([*common.READERS, *(r for each in formats for r in each.readers)]))
