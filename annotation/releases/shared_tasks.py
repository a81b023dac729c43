"""The tables again, as the scripts of SemEval-2020 Task 1 and of WiC read them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from lscd_site.annotation.exchange.writing import FileNames
from lscd_site.annotation.releases import tables
from lscd_site.annotation.releases.layout import PARTS, SPLITS

WIC_LABELS = {1: "F", 4: "T"}
_TOKEN = re.compile(r"[^\s.,;:!?()\[\]\"“”«»]+|\S")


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


def write_wic(folder: Path) -> dict[str, int]:
    """Only the ends of the scale are clear cases. Returns the number of pairs by split."""
    counts = {}
    for split in SPLITS:
        if labels := [[WIC_LABELS[row["relatedness"]]] for row in _clear_pairs(folder, split)]:
            _write(folder / "wic" / f"{split}.gold.txt", labels)
            _write(folder / "wic" / f"{split}.data.txt", map(_wic, _clear_pairs(folder, split)))
            counts[split] = len(labels)
    return counts


def _clear_pairs(folder: Path, split: str) -> Iterable[dict[str, Any]]:
    return (
        row
        for row in tables.read(folder, "pairs", split)
        if row["relatedness"] in WIC_LABELS and None not in (row["start1"], row["start2"])
    )


def _wic(row: dict[str, Any]) -> list[str]:
    (first, one), (second, two) = (
        _tokenized(row[f"context{n}"], row[f"start{n}"], row[f"end{n}"]) for n in "12"
    )
    pos = {"_nn": "N", "_vb": "V"}.get(row["lemma"][-3:], "-")
    return [row["lemma"], pos, f"{first}-{second}", one, two]


def _tokenized(context: str, start: int, end: int) -> tuple[int, str]:
    """The target's position among the tokens, and those joined by spaces."""
    before, after = _TOKEN.findall(context[:start]), _TOKEN.findall(context[end:])
    return len(before), " ".join([*before, *context[start:end].split(), *after])


def _write(path: Path, rows: Iterable[list[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            file.write("\t".join(" ".join(str(cell).split()) for cell in row) + "\n")
