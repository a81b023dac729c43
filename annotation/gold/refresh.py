"""Bringing gold up to date. A new judgment recomputes its own word and no other."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

import numpy as np
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from lscd_core.arrays import Floats
from lscd_core.graph import NOISE
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.adjudication import disagreements
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold import agreement, breakdown, clusters, pairs, senses
from lscd_site.annotation.gold.figures import interval_in
from lscd_site.annotation.gold.tallies import studies_of, tally_word
from lscd_site.annotation.models import Depth, Judgment, ProjectGold, Task, WordGold
from lscd_site.datasets.models import Period, Project, Word
from lscd_site.jobs.runner import Attempt

THREADS = os.process_cpu_count() or 1
PROGRESS = Sum(F("revision") * len(Depth) + F("depth"))


def stale(words: QuerySet[Word], depth: Depth = Depth.DRAFT) -> QuerySet[Word]:
    """The words whose gold is behind their evidence, or had less work than `depth`."""
    return words.filter(
        Q(gold=None) | Q(gold__revision__lt=F("revision")) | Q(gold__depth__lt=depth)
    )


def stale_totals() -> QuerySet[Project]:
    """The projects whose agreement is behind their words' gold, as a stopped job leaves them."""
    golds = WordGold.objects.filter(word__project=OuterRef("pk")).values("word__project")
    summed = Project.objects.alias(total=golds.annotate(total=PROGRESS).values("total"))
    return summed.filter(Q(gold=None, total__isnull=False) | Q(gold__revision__lt=F("total")))


def refresh(attempt: Attempt, project: Project, depth: Depth = Depth.FULL) -> int:
    """Recompute the stale words, and return how many there were.

    A check needs the project's agreement, and so follows a refresh. One that nobody asked for
    takes half the cores, and gives way as soon as new evidence comes.
    """
    words = list(stale(project.words.all(), depth))
    _recompute(attempt, project, words, depth)
    _store_totals(attempt, project)
    return len(words)


def _recompute(attempt: Attempt, project: Project, words: list[Word], depth: Depth) -> None:
    # Settings are read after the revisions: if they change now, the words are stale again.
    project.refresh_from_db()
    periods = list(project.periods.all())
    checking = depth == Depth.CHECKED
    coincidences = _coincidences(project) if checking else None
    modest = checking and attempt.job.automatic
    threads = max(THREADS // 2, 1) if modest else THREADS
    step = "Checking the clusters" if checking else "Computing gold"
    running: dict[Future[WordGold], Evidence] = {}

    def collect(started: int, keep: int) -> None:
        while len(running) > keep:
            attempt.progress(step, started - len(running), len(words))
            for future in wait(running, 1, FIRST_COMPLETED).done:
                _store(attempt, running.pop(future), future.result())

    with ThreadPoolExecutor(threads) as pool:
        for number, word in enumerate(_largest_first(words), 1):
            if modest and stale(project.words.all()).exists():
                break
            evidence = evidences.load(project, word)
            compute = _prepare(project, periods, evidence)
            running[pool.submit(compute, depth, coincidences)] = evidence
            collect(number, threads)
        collect(len(words), 0)


def _largest_first(words: list[Word]) -> list[Word]:
    """A slow word that started last would run alone, with the other cores idle."""
    judged = Judgment.with_staged.filter(word__in=words).order_by().values_list("word")
    sizes = dict(judged.annotate(Count("word"))) if len(words) > THREADS else {}
    return sorted(words, key=lambda word: -sizes.get(word.pk, 0))


def snapshots(attempt: Attempt, project: Project, step: str) -> Iterator[tuple[Evidence, WordGold]]:
    """Every word's evidence with the gold of exactly that evidence, though work goes on."""
    # Only clustering gains from threads. The other words are read once, as they are written.
    paired = Exists(Judgment.objects.filter(word=OuterRef("pk"), task=Task.PAIRS))
    _recompute(attempt, project, list(stale(project.words.filter(paired), Depth.FULL)), Depth.FULL)
    words = list(project.words.all())
    project.refresh_from_db()
    periods = list(project.periods.all())
    for done, word in enumerate(words):
        attempt.progress(step, done, len(words))
        evidence, gold = snapshot(project, periods, word)
        if gold._state.adding:
            _store(attempt, evidence, gold)
        yield evidence, gold
    _store_totals(attempt, project)


def snapshot(project: Project, periods: list[Period], word: Word) -> tuple[Evidence, WordGold]:
    """The stored gold if it fits the evidence, or else one computed now. It writes nothing."""
    evidence = evidences.load(project, word)
    fresh = WordGold.objects.filter(word=word, revision=F("word__revision"), depth__gte=Depth.FULL)
    gold = fresh.filter(revision=word.revision).first()
    return evidence, gold or _prepare(project, periods, evidence)(Depth.FULL, None)


def _prepare(
    project: Project, periods: list[Period], evidence: Evidence
) -> Callable[[Depth, Floats | None], WordGold]:
    said, studies = clusters.given(project, evidence), studies_of(evidence)
    return partial(_compute, project, periods, evidence, said, studies)


def _compute(
    project: Project,
    periods: list[Period],
    evidence: Evidence,
    said: clusters.Given,
    studies: dict[int, str],
    depth: Depth,
    coincidences: Floats | None,
) -> WordGold:
    """Runs in a thread, and so reads no database."""
    labels, tallies = senses.labels(evidence), tally_word(evidence, studies)
    gold = WordGold(
        word=evidence.word,
        revision=evidence.word.revision,
        depth=Depth.CHECKED,
        usage_count=len(evidence.usages),
        senses=senses.compute(project, periods, evidence, labels),
        labels=sorted(labels.items()),
        agreement=agreement.of_word(evidence, tallies),
        tallies=tallies,
        clusters=[],
    )
    if found := clusters.choose(project, evidence, said, depth):
        alpha = interval_in(gold.agreement.get(Task.PAIRS, {}), "kri_full")
        gold.pairs = pairs.compute(project, periods, evidence, found, alpha)
        gold.depth = found.depth
        rank = {cluster: place for place, cluster in enumerate([*found.order, NOISE])}
        entries = zip(evidence.index, found.labels.tolist(), strict=True)
        gold.clusters = sorted(entries, key=lambda entry: rank[entry[1]])
        if coincidences is not None:
            from lscd_site.annotation.gold.ceilings import halves  # It loads numba.

            gold.halves = halves(project, periods, evidence, gold.pairs["changes"], coincidences)
    return gold


def _coincidences(project: Project) -> Floats:
    golds = WordGold.objects.filter(word__project=project, tallies__has_key=Task.PAIRS.value)
    return np.sum(list(golds.values_list("tallies__pairs__coincidences", flat=True)), axis=0)


def _store(attempt: Attempt, evidence: Evidence, gold: WordGold) -> None:
    found = disagreements.find(evidence, gold)
    ahead = Q(revision__gt=gold.revision) | Q(revision=gold.revision, depth__gt=gold.depth)
    with attempt.publishing():
        list(Word.objects.filter(pk=gold.pk).select_for_update(no_key=True).values("pk"))
        if not WordGold.objects.filter(ahead, pk=gold.pk).exists():
            gold.save()
            disagreements.store(evidence, found)


def _store_totals(attempt: Attempt, project: Project) -> None:
    golds = WordGold.objects.filter(word__project=project).order_by("word__lemma")
    revision = golds.aggregate(total=PROGRESS)["total"] or 0
    if ProjectGold.objects.filter(project=project, revision=revision).exists():
        return
    tallies = list(golds.values_list("tallies", flat=True))
    totals = ProjectGold(project=project, revision=revision)
    totals.agreement, totals.details = agreement.of_project(tallies), breakdown.details(tallies)
    checked = not golds.filter(depth__lt=Depth.CHECKED).exists()
    if checked and (halves := [*filter(None, golds.values_list("halves", flat=True))]):
        from lscd_site.annotation.gold.ceilings import total

        totals.ceilings = total(halves)
    with attempt.publishing():
        totals.save()
