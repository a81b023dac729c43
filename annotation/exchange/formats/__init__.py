"""The file formats. A new one is a module here and a line below."""

from lscd_site.annotation.exchange.formats import common, senses, wug
from lscd_site.annotation.exchange.formats.base import Format

FORMATS: dict[str, Format] = {"wug": wug.FORMAT, "senses": senses.FORMAT}
COMMON_READERS = common.READERS
