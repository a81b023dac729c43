"""A frozen release, or one of its splits, as the engine's dataset."""

import json
from collections import defaultdict
from typing import Any

from lscd_core import graph
from lscd_site.annotation.models import Task
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.queries import rows
from lscd_site.modeling.engine.data import Dataset, GoldChange, Text, Usage, Word
from lscd_site.modeling.engine.tasks import WORD_TASKS

type Rows = list[dict[str, Any]]


def by_word(release: Release) -> bool:
    """Whether the release is split by word, and not by usage."""
    return release.manifest["options"]["split_by"] == "word"


def load(release: Release, split: str | None, task: str) -> Dataset:
    """A split omits usages whose text is in a later one, but a word's change needs them all."""
    periods, settings = release.manifest["periods"], release.manifest["settings"]
    position = {name: number for number, name in enumerate(periods)}

    def table(name: str, part: str | None) -> dict[str, Rows]:
        found = defaultdict(list)
        for row in rows(release, name, part):
            found[row["lemma"]].append(row)
        return found

    def usages_in(own: Rows) -> list[Usage]:
        return [
            Usage(
                row["identifier"],
                position.get(row["grouping"], -1),
                Text(row["context"], row["start"] or 0, row["end"] or 0),
                json.loads(row["extra"]),
                row["cluster"],
                row["sense"],
            )
            for row in sorted(own, key=lambda row: row["identifier"])
        ]

    items = None if task in WORD_TASKS else split
    usages, judgments = table("usages", items), table("judgments", items)
    changes = table("changes", split)
    taught = task == "wsd" and split in ("dev", "test") and not by_word(release)
    training = table("usages", "train") if taught else None
    words = []
    for lemma in sorted(usages.keys() & (table("words", split) if task in WORD_TASKS else usages)):
        own = usages_in(usages[lemma])
        gold = {
            (position[row["grouping1"]], position[row["grouping2"]]): GoldChange(
                graded=row["change_graded"],
                compare=row["COMPARE"],
                binary=row["change_binary"],
                senses=row["sense_change"],
                sense_graded=row["sense_graded"],
            )
            for row in changes[lemma]
        }
        examples = None if training is None else usages_in(training[lemma])
        words.append(Word(lemma, own, _graph(own, judgments[lemma]), gold, examples))
    return Dataset(periods, words, settings["min_instances"], settings["threshold"])


def _graph(usages: list[Usage], labels: Rows) -> graph.Graph | None:
    at = {usage.identifier: number for number, usage in enumerate(usages)}
    pairs = [
        ((at[row["identifier1"]], at[row["identifier2"]]), row)
        for row in labels
        if row["task"] == Task.PAIRS
    ]
    judged = [(pair, row) for pair, row in pairs if not row["decision"]]
    people = {name: n for n, name in enumerate(sorted({row["annotator"] for _, row in judged}))}
    built = graph.build(
        len(usages),
        pairs=[pair for pair, _ in judged],
        annotators=[people[row["annotator"]] for _, row in judged],
        judgments=[row["value"] for _, row in judged],
        decisions={pair: row["value"] for pair, row in pairs if row["decision"]},
    )
    return built if pairs else None
