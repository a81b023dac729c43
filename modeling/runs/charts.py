"""The charts on a run's page."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _

from lscd_site.modeling.engine.tasks import METRICS
from lscd_site.modeling.leaderboard.tables import layers_label
from lscd_site.modeling.models import Run
from lscd_site.modeling.plots import Point, chart

NAMED = 5
"""How many of the worst words are named in the scatter plot."""


def scatter(run: Run, worst_first: list[dict[str, Any]]) -> dict[str, Any] | None:
    if run.task not in ("graded", "compare") or not run.gold_key:
        return None
    points = [
        Point(
            row["gold"],
            row["prediction"],
            f"{row['lemma']} ({row['grouping']})",
            row["link"],
            row["lemma"] if rank < NAMED and row["error"] else "",
        )
        for rank, row in enumerate(worst_first)
    ]
    title = _("Each point is a word, and opens it. The furthest from their gold rank are named.")
    return chart(title, _("Gold"), _("Prediction"), {"": points}, lines=False)


def of_sweep(run: Run) -> list[dict[str, Any]]:
    metric = METRICS[run.about_task.metric]
    cells = [cell for cell in run.report["cells"] if cell["score"] is not None]
    by_layer, by_lambda = defaultdict(list), defaultdict(list)
    for cell in cells:
        layers, score = layers_label(cell), cell["score"]
        title = f"{cell['label']}, {layers}: {score:.3f}"
        if len(cell["layers"]) == 1:
            by_layer[cell["label"]].append(Point(cell["layers"][0], score, title))
        if "regularisation" in cell:
            by_lambda[_("layer %s") % layers].append(Point(cell["regularisation"], score, title))
    best = sorted(by_lambda, key=lambda name: -max(point.y for point in by_lambda[name]))[:4]
    norms = {
        name: [Point(layer, quartiles[i]) for layer, quartiles in enumerate(run.report["norms"])]
        for i, name in ((1, _("median")), (0, _("lower quartile")), (2, _("upper quartile")))
    }
    charts = (
        (_("Score by layer"), _("Layer"), metric, by_layer),
        (_("Optimal transport at the best layers"), "λ", metric, {n: by_lambda[n] for n in best}),
        (_("Length of the target’s vectors"), _("Layer"), _("Euclidean norm"), norms),
    )
    return [
        drawn
        for title, x, y, series in charts
        if (drawn := chart(title, x, y, {n: sorted(p) for n, p in series.items()}, lines=True))
    ]
