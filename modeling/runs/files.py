"""A finished run's files, for download and for the command line."""

import gzip
import json
from typing import Any

from django.http import Http404

from lscd_site.modeling.leaderboard import tables
from lscd_site.modeling.models import Run


def names(run: Run) -> list[str]:
    if not run.finished:
        return []
    results = [f"sweep.{suffix}" for suffix in tables.FORMATS] if run.sweep else ["predictions.tsv"]
    return [*results, "metrics.json"]


def content(run: Run, name: str) -> bytes:
    if name not in names(run):
        raise Http404
    if name == "metrics.json":
        return json.dumps(_record(run), indent=2, ensure_ascii=False).encode() + b"\n"
    if run.predictions is not None:
        return gzip.decompress(run.predictions)
    return tables.FORMATS[name.removeprefix("sweep.")](tables.of_sweep(run)).encode()


def _record(run: Run) -> dict[str, Any]:
    return {
        "project": run.project.slug,
        "task": run.task,
        "name": run.name,
        "metric": run.about_task.metric,
        "score": run.score,
        "gold": run.gold_key,
        **run.report,
        "seed": run.recipe and run.recipe["seed"],
        "configuration": run.recipe and _configuration(run, run.recipe),
    }


def _configuration(run: Run, recipe: dict[str, Any]) -> dict[str, Any]:
    """What repeats the run, with the encoder's revision fixed."""
    recipe = recipe | {"revision": run.report["provenance"].get("revision")}
    return {
        "task": run.task,
        "name": run.name,
        "recipe": recipe,
        "sweep": run.sweep,
    } | run.selection
