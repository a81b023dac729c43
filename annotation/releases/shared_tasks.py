"""The tables again, as the scripts of SemEval-2020 Task 1 and of WiC read them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, product
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from lscd_core import senses
from lscd_site.annotation.exchange.writing import FileNames
from lscd_site.annotation.releases import tables
from lscd_site.annotation.releases.layout import PARTS, SPLITS

_TOKEN = re.compile(r"[^\s.,;:!?()\[\]\"“”«»]+|\S")


class Pair(NamedTuple):
    lemma: str
    one: tuple[str, int, int]
    two: tuple[str, int, int]
    same: bool


def write_semeval(folder: Path) -> None:
    """A folder per kind of gold and two periods. Its files list the same words, those for which
    both scores are known, because scripts match them line by line."""
    found = defaultdict(list)
    for row in chain(*(tables.read(folder, "changes", split) for split in PARTS)):
        changed = None if row["sense_change"] is None else int(row["sense_change"] != "NC")
        for kind, scores in {
            "clusters": (row["change_binary"], row["change_graded"]),
            "senses": (changed, row["sense_graded"]),
        }.items():
            if None not in scores and not (kind == "clusters" and row["incomplete"]):
                found[kind, row["grouping1"], row["grouping2"]].append((row["lemma"], *scores))
    names = FileNames()
    for (kind, first, second), words in sorted(found.items()):
        place = folder / "semeval" / names.of(f"{kind}_{first}_{second}")
        words.sort()
        _write(place / "targets.txt", ([lemma] for lemma, _, _ in words))
        _write(place / "truth" / "binary.txt", ([lemma, binary] for lemma, binary, _ in words))
        _write(place / "truth" / "graded.txt", ([lemma, graded] for lemma, _, graded in words))


def write_wic(folder: Path) -> dict[str, dict[str, int]]:
    """Returns the number of pairs, by kind of gold and split."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for (kind, pairs), split in product({"pairs": _judged, "senses": _drawn}.items(), SPLITS):
        if labels := [["T" if pair.same else "F"] for pair in pairs(folder, split)]:
            _write(folder / "wic" / kind / f"{split}.gold.txt", labels)
            _write(folder / "wic" / kind / f"{split}.data.txt", map(_wic, pairs(folder, split)))
            counts[kind][split] = len(labels)
    return dict(counts)


def _judged(folder: Path, split: str) -> Iterator[Pair]:
    """Only the ends of the scale are clear cases."""
    for row in tables.read(folder, "pairs", split):
        if row["relatedness"] in (1, 4) and None not in (row["start1"], row["start2"]):
            one, two = ((row[f"context{n}"], row[f"start{n}"], row[f"end{n}"]) for n in "12")
            yield Pair(row["lemma"], one, two, row["relatedness"] == 4)


def _drawn(folder: Path, split: str) -> Iterator[Pair]:
    """Pairs of sense-labelled usages, drawn within the split."""
    for lemma, rows in groupby(tables.read(folder, "usages", split), itemgetter("lemma")):
        usages = [row for row in rows if row["sense"] and row["start"] is not None]
        labels = [row["sense"] for row in usages]
        texts = list(map(itemgetter("context", "start", "end"), usages))
        for a, b in senses.wic_pairs(labels, limit=min(len(labels), senses.MAX_WIC_PAIRS)):
            yield Pair(lemma, texts[a], texts[b], labels[a] == labels[b])


def _wic(pair: Pair) -> list[str]:
    (first, one), (second, two) = _tokenized(*pair.one), _tokenized(*pair.two)
    pos = {"_nn": "N", "_vb": "V"}.get(pair.lemma[-3:], "-")
    return [pair.lemma, pos, f"{first}-{second}", one, two]


def _tokenized(context: str, start: int, end: int) -> tuple[int, str]:
    """The target's position among the tokens, and those joined by spaces."""
    before, after = _TOKEN.findall(context[:start]), _TOKEN.findall(context[end:])
    return len(before), " ".join([*before, *context[start:end].split(), *after])


def _write(path: Path, rows: Iterable[list[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            file.write("\t".join(" ".join(str(cell).split()) for cell in row) + "\n")
