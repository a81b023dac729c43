"""Reads senses from a wordnet in the WN-LMF format, in any language."""

import gzip
import lzma
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from wn import lmf

from lscd_site.annotation.inventory.sources import Kind, Source
from lscd_site.datasets.models import Word
from lscd_site.datasets.spans import bare
from lscd_site.errors import Refusal

MAX_BYTES = 300 * 2**20
OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}
PARTS_OF_SPEECH = {
    **dict.fromkeys(("n", "nn", "noun"), "n"),
    **dict.fromkeys(("v", "vb", "verb"), "v"),
    **dict.fromkeys(("a", "j", "jj", "adj"), "as"),
    **dict.fromkeys(("r", "rb", "adv"), "r"),
}


def read(path: Path, words: Iterable[Word]) -> dict[Word, list[dict[str, str]]]:
    """The fields of each word's senses, in the wordnet's order. `plane_nn` gets only nouns."""
    wanted = defaultdict(list)
    for word in words:
        wanted[bare(word.lemma).casefold()].append(word)
    found: dict[Word, list[dict[str, str]]] = defaultdict(list)
    for lexicon in _lexicons(path):
        synsets = {synset["id"]: synset for synset in lexicon.get("synsets", [])}
        source = Source(Kind.DICTIONARY, lexicon["label"].replace(";", ","), lexicon["version"])
        for entry in lexicon.get("entries", []):
            if not (lemma := entry.get("lemma")) or "writtenForm" not in lemma:
                continue
            for word in wanted.get(bare(lemma["writtenForm"]).casefold(), []):
                if _fits(word.lemma, lemma["partOfSpeech"]):
                    found[word] += [
                        fields | {"sources": str(source)}
                        for sense in entry.get("senses", [])
                        if (fields := _fields(sense, synsets.get(sense.get("synset"), {})))
                    ]
    return found


def _fits(lemma: str, part_of_speech: str) -> bool:
    suffix = lemma[len(bare(lemma)) + 1 :].lower()
    return suffix not in PARTS_OF_SPEECH or part_of_speech in PARTS_OF_SPEECH[suffix]


def _fields(sense: Any, synset: Any) -> dict[str, str]:
    if not (gloss := "; ".join(each["text"] for each in synset.get("definitions", []))):
        return {}
    examples = (*sense.get("examples", []), *synset.get("examples", []))
    is_name = any(link["relType"] == "instance_hypernym" for link in synset.get("relations", []))
    return {
        "gloss": gloss,
        "examples": "\n".join(example["text"].strip('"') for example in examples),
        "category": "name" if is_name else "",
    }


def _lexicons(path: Path) -> list[Any]:
    with tempfile.NamedTemporaryFile(dir=settings.LSCD_HOME) as plain:
        try:
            with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
                while plain.tell() <= MAX_BYTES and (chunk := file.read(2**20)):
                    plain.write(chunk)
            if plain.tell() > MAX_BYTES:
                limit = {"file": path.name, "limit": MAX_BYTES // 2**20}
                raise Refusal(_("%(file)s unpacks to more than %(limit)s MB.") % limit)
            plain.flush()
            return lmf.load(plain.name, progress_handler=None)["lexicons"]
        # The library reports a missing element or attribute by a KeyError or an assertion.
        except (
            *(lmf.LMFError, KeyError, AssertionError, ValueError),
            *(OSError, EOFError, lzma.LZMAError, zlib.error),
        ) as error:
            raise Refusal(
                _("%(file)s is not a wordnet in the WN-LMF format: %(why)s")
                % {"file": path.name, "why": str(error) or _("something is missing")}
            ) from error
