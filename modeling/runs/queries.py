from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from lscd_site.accounts.models import User
from lscd_site.annotation.releases.models import Release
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
    latest = {(r.project_id, r.selection.get("release"), r.gold_key): r for r in oldest_first}
    return [*latest.values()]


def other_data(user: User, run: Run) -> list[tuple[str, str]]:
    """`slug/release` and a title for each dataset of the user's but the run's own."""
    projects = library.researched_by(user)
    found = [(f"{slug}/", name) for slug, name in projects.values_list("slug", "name")]
    releases = Release.objects.filter(project__in=projects.values("pk"))
    found += [
        (f"{slug}/{release}", f"{name} {release}")
        for slug, name, release in releases.values_list("project__slug", "project__name", "name")
    ]
    own = f"{run.project.slug}/{run.selection.get('release', '')}"
    return sorted(entry for entry in found if entry[0] != own)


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
    coverage = run.report["coverage"]
    seen, sparse, total = coverage["left_out"], coverage["incomplete"], coverage["gold_items"]
    facts = {
        "seen": _listed(seen),
        "sparse": _listed(sparse),
        "needs": run.about_task.needs,
        "missing": f"{total - coverage['items']:,}",
        "total": f"{total:,}",
    }
    lines = [
        (seen, _("Not scored, because the model was tuned on them: %(seen)s.")),
        (not total and not seen, _("There is no score, because that needs %(needs)s.")),
        (not total and seen, _("There is no score, because no other word has gold.")),
        (total > coverage["items"], _("%(missing)s of %(total)s gold items have no prediction.")),
        (
            coverage["items"] and run.score is None,
            _("The score is undefined, because the gold or the predictions never vary."),
        ),
        (coverage["from_senses"], _("No pairs were judged, so the gold comes from sense labels.")),
        (sparse, _("The gold may overstate change where many usages are unjudged: %(sparse)s.")),
    ]
    return [line % facts for applies, line in lines if applies]


def _listed(lemmas: list[str]) -> str:
    return ", ".join(lemmas[:30]) + ", …" * (len(lemmas) > 30)


def mistakes(run: Run) -> list[dict[str, Any]]:
    """The run's `by_word` rows, the worst first, or without gold the highest first."""
    rows, metric = run.by_word, run.about_task.metric
    if not run.gold_key:
        return sorted(rows, key=lambda row: row["prediction"], reverse=True)
    if run.task in ("graded", "compare"):
        return sorted(_ranked(rows), key=lambda row: -row["error"])
    if run.task in ("binary", "change"):
        return sorted(rows, key=lambda row: row["gold"] == row["prediction"])
    return sorted(rows, key=lambda row: (row[metric] is None, row[metric]))


def _ranked(rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Rank 1 is the highest. Any rank that a tie spans is right, so `error` counts from those."""
    columns = {name: sorted(-row[name] for row in rows) for name in ("gold", "prediction")}
    for row in rows:
        (a, b), (c, d) = (
            (bisect_left(values, -row[name]) + 1, bisect_right(values, -row[name]))
            for name, values in columns.items()
        )
        yield row | {
            "gold_rank": a if a == b else f"{a}–{b}",
            "prediction_rank": c if c == d else f"{c}–{d}",
            "error": max(c - b, a - d, 0),
        }


def plan_of(word: Word, run: int | None) -> TransportPlan | None:
    """The word's transport plan from a run, or else its latest."""
    plans = TransportPlan.objects.filter(word=word, **{"run": run} if run else {})
    heavy = (f"run__{name}" for name in Run.HEAVY)
    return plans.select_related("run").defer(*heavy).order_by("-run").first()
