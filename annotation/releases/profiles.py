"""A word in brief, as `words.json` keeps it, so that releases compare without their tables."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

SCORES = (
    "change_binary",
    "change_graded",
    "COMPARE",
    "EARLIER",
    "LATER",
    "sense_change",
    "sense_graded",
)


def profile(rows: dict[str, list[dict[str, Any]]], pins: list[Any]) -> dict[str, Any]:
    """`gold` and `evidence` give each of their parts' size and digest."""
    usages, (word,) = rows["usages"], rows["words"]
    clusters = defaultdict(list)
    for usage in usages:
        if (cluster := usage["cluster"]) is not None:
            clusters[cluster].append(usage["identifier"])
    label = itemgetter(
        "task", "identifier1", "identifier2", "grouping", "sense", "value", "annotator"
    )
    return {
        "split": word["split"],
        "imported": word["imported"],
        "changes": [
            {name: row[name] for name in ("grouping1", "grouping2", *SCORES)}
            for row in rows["changes"]
        ],
        "gold": {
            # Numbering the same clusters differently is no change.
            "clusters": _summary(sorted(names) for n, names in clusters.items() if n >= 0),
            "noise": _summary(clusters[-1]),
            "pairs": _summary(
                (row["identifier1"], row["identifier2"], row["relatedness"])
                for row in rows["pairs"]
                if row["relatedness"]
            ),
            "labels": _summary((u["identifier"], u["sense"]) for u in usages if u["sense"]),
            "presence": _summary(
                (r["sense"], r["grouping"]) for r in rows["senses"] if r["present"]
            ),
        },
        "evidence": {
            "usages": _summary(
                map(itemgetter("identifier", "grouping", "context", "indexes_target_token"), usages)
            ),
            "judgments": _summary(label(row) for row in rows["judgments"] if not row["decision"]),
            "decisions": _summary(label(row) for row in rows["judgments"] if row["decision"]),
            "senses": _summary({(row["sense"], row["gloss"]) for row in rows["senses"]}),
            "pins": _summary(pins),
        },
    }


def _summary(items: Iterable[Any]) -> dict[str, Any]:
    lines = sorted(map(json.dumps, items))
    return {
        "count": len(lines),
        "digest": hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16],
    }
