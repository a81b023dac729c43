from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from lscd_site.accounts.models import User
from lscd_site.datasets.models import Project, Word
from lscd_site.modeling import library, source
from lscd_site.modeling.engine.tasks import METRICS
from lscd_site.modeling.models import Run, TransportPlan


def runs_of(project: Project) -> QuerySet[Run]:
    return project.runs.select_related("job").defer(*Run.HEAVY)


def run_of(project: Project, pk: int) -> Run:
    return get_object_or_404(runs_of(project), pk=pk)


def stale_runs(project: Project) -> QuerySet[Run]:
    """The runs with predictions that were scored before the latest change to the project."""
    scored = project.runs.filter(predictions__isnull=False, gold_revision__isnull=False)
    return scored.exclude(gold_revision=source.revision(project))


def same_model(user: User, run: Run) -> list[Run]:
    """The latest scored run of this recipe and task on each dataset that the user may see."""
    runs = Run.objects.filter(
        recipe_key=run.recipe_key,
        recipe__isnull=False,
        task=run.task,
        score__isnull=False,
        project__in=library.researched_by(user).values("pk"),
    )
    oldest_first = runs.select_related("project").defer(*Run.HEAVY).order_by("project__name", "id")
    return [*{(other.project_id, other.gold_key): other for other in oldest_first}.values()]


def summary(run: Run) -> list[str]:
    """The outcome in sentences."""
    if run.sweep:
        return [f"Scored {len(run.report['cells'])} combinations."]
    metric, coverage = METRICS[run.about_task.metric], run.report["coverage"]
    if run.score is not None:
        return [f"{metric} = {run.score:.3f} on {coverage['words']} words.", *caveats(run)]
    return caveats(run)


def caveats(run: Run) -> list[str]:
    """What a reader must know about the score, or why there is none."""
    if not (coverage := run.report.get("coverage")):
        return []
    lines, seen = [], coverage["left_out"]
    if seen:
        lines.append(
            f"Not scored, because the model was tuned on them ({len(seen)}): {', '.join(seen)}."
        )
    if not coverage["gold_items"]:
        scope = "for other words" if seen else "yet"
        lines.append(f"There is no score: the project has no {run.about_task.needs} {scope}.")
    elif missing := coverage["gold_items"] - coverage["items"]:
        lines.append(f"{missing:,} of {coverage['gold_items']:,} gold items have no prediction.")
    if coverage["items"] and run.score is None:
        lines.append("The score is undefined, because the gold or the predictions never vary.")
    return lines


def mistakes(run: Run) -> list[dict[str, Any]]:
    """The run's `by_word` rows, the worst first, or without gold the highest first."""
    rows, metric = run.by_word, run.about_task.metric
    if not run.gold_key:
        return sorted(rows, key=lambda row: row["prediction"], reverse=True)
    if run.task in ("graded", "compare"):
        for column in ("gold", "prediction"):
            values = sorted((row[column] for row in rows), reverse=True)
            rank = {value: len(values) - i for i, value in enumerate(reversed(values))}
            rows = [row | {f"{column}_rank": rank[row[column]]} for row in rows]
        return sorted(rows, key=lambda row: -abs(row["gold_rank"] - row["prediction_rank"]))
    if run.task in ("binary", "change"):
        return sorted(rows, key=lambda row: row["gold"] == row["prediction"])
    return sorted(rows, key=lambda row: (row[metric] is None, row[metric]))


def plan_of(word: Word, run: int | None) -> TransportPlan | None:
    """The word's transport plan from a run, or else its latest."""
    plans = TransportPlan.objects.filter(word=word, **{"run": run} if run else {})
    heavy = (f"run__{name}" for name in Run.HEAVY)
    return plans.select_related("run").defer(*heavy).order_by("-run").first()
