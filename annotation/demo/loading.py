"""Builds the example project through the ordinary import.

`usages.tsv` holds two readings of each sentence. A pair's judgment follows from its senses: 4 for
the same sense, and otherwise the value in `relatedness.tsv`.
"""

import csv
import tempfile
from itertools import combinations
from pathlib import Path

from lscd_site.annotation.exchange.writing import write_table
from lscd_site.annotation.studies.actions import create_study
from lscd_site.datasets.models import Project
from lscd_site.datasets.projects.actions import change_settings, existing_or_tentative
from lscd_site.jobs import foreground

SLUG = "demo"
MODELS = ("model-a", "model-b")
DESCRIPTION = (
    "Four English words in three periods. A language model wrote the sentences and gave the "
    "labels, so use this to look around, not as evidence."
)


def load_demo() -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    with existing_or_tentative(SLUG) as project, tempfile.TemporaryDirectory() as folder:
        change_settings(
            project,
            name="Demo",
            description=DESCRIPTION,
            language="en",
            include_models=True,
            min_instances=3,
        )
        for name, rows in _tables().items():
            write_table(Path(folder, f"{name}.tsv"), [], rows)
        foreground.run("import", project.pk, path=folder, format=None)
    create_study(project, None, name="Demo: judge pairs", design="matched", size=2, per_item=2)
    create_study(project, None, name="Demo: label senses", design="sample", size=2, per_item=2)


def _tables() -> dict[str, list[dict]]:
    usages = _read("usages")
    related = {(row["word"], *row["senses"].split(",")): row for row in _read("relatedness")}

    def judgment(a: dict[str, str], b: dict[str, str], model: str) -> str:
        senses = sorted([a[model], b[model]])
        return "4" if a[model] == b[model] else related[a["word"], *senses][model]

    return {
        "annotators": [{"annotator": model, "kind": "model"} for model in MODELS],
        "senses": _read("senses"),
        "instances": [{k: v for k, v in row.items() if k not in MODELS} for row in usages],
        "labels": [
            {"id": row["id"], "word": row["word"], "annotator": model, "sense": row[model]}
            for row in usages
            for model in MODELS
        ],
        "judgments": [
            {"identifier1": a["id"], "identifier2": b["id"], "lemma": a["word"]}
            | {"annotator": model, "judgment": judgment(a, b, model)}
            for number, (a, b) in enumerate(combinations(usages, 2))
            if a["word"] == b["word"]
            for model in (MODELS if number % 4 == 0 else MODELS[:1])
        ],
    }


def _read(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))
