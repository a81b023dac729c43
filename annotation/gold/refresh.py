"""Bringing gold up to date. A new judgment recomputes its own word and no other."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from django.db.models import F, Q, QuerySet, Sum

from lscd_core.graph import NOISE
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.adjudication import disagreements
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold import agreement, clusters, pairs, senses
from lscd_site.annotation.gold.tallies import tally_word
from lscd_site.annotation.models import ProjectGold, WordGold
from lscd_site.datasets.models import Period, Project, Word
from lscd_site.jobs.runner import Attempt

THREADS = os.process_cpu_count() or 1


def stale(words: QuerySet[Word]) -> QuerySet[Word]:
    return words.filter(Q(gold=None) | Q(gold__revision__lt=F("revision")))


def refresh(attempt: Attempt, project: Project) -> int:
    """Recompute the stale words, and return how many there were."""
    words = list(stale(project.words.all()))
    # Settings are read after the revisions: if they change now, the words are stale again.
    project.refresh_from_db()
    periods = list(project.periods.all())
    running: deque[tuple[Evidence, Future[WordGold]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for number, word in enumerate(words, 1):
            evidence = evidences.load(project, word)
            imported = clusters.imported_clusters(project, word)
            running.append((evidence, pool.submit(_compute, project, periods, evidence, imported)))
            while len(running) > (4 * THREADS if number < len(words) else 0):
                attempt.progress("Computing gold", number - len(running), len(words))
                evidence, future = running.popleft()
                _store(attempt, evidence, future.result())
    _store_totals(attempt, project)
    return len(words)


def snapshots(attempt: Attempt, project: Project, step: str) -> Iterator[tuple[Evidence, WordGold]]:
    """Every word's evidence with the gold of exactly that evidence, though work goes on."""
    refresh(attempt, project)
    words, periods = list(project.words.all()), list(project.periods.all())
    for done, word in enumerate(words):
        attempt.progress(step, done, len(words))
        evidence = evidences.load(project, word)
        gold = WordGold.objects.filter(word=word, revision=F("word__revision")).first()
        if not gold or gold.revision != word.revision:
            gold = _compute(project, periods, evidence, clusters.imported_clusters(project, word))
        yield evidence, gold


def _compute(
    project: Project, periods: list[Period], evidence: Evidence, imported: clusters.Imported | None
) -> WordGold:
    """Runs in a thread, and so reads no database."""
    labels, tallies = senses.labels(evidence), tally_word(evidence)
    gold = WordGold(
        word=evidence.word,
        revision=evidence.word.revision,
        usage_count=len(evidence.usages),
        senses=senses.compute(project, periods, evidence, labels),
        labels=sorted(labels.items()),
        agreement=agreement.figures([tallies]),
        tallies=tallies,
        clusters=[],
    )
    if found := clusters.choose(project, evidence, imported):
        gold.pairs = pairs.compute(project, periods, evidence, found)
        rank = {cluster: place for place, cluster in enumerate([*found.order, NOISE])}
        entries = zip(evidence.index, found.labels.tolist(), strict=True)
        gold.clusters = sorted(entries, key=lambda entry: rank[entry[1]])
    return gold


def _store(attempt: Attempt, evidence: Evidence, gold: WordGold) -> None:
    found = disagreements.find(evidence)
    with attempt.publishing():
        list(Word.objects.filter(pk=gold.pk).select_for_update(no_key=True).values("pk"))
        if not WordGold.objects.filter(pk=gold.pk, revision__gt=gold.revision).exists():
            gold.save()
            disagreements.store(evidence, found)


def _store_totals(attempt: Attempt, project: Project) -> None:
    golds = WordGold.objects.filter(word__project=project)
    revision = golds.aggregate(total=Sum("revision", default=0))["total"]
    if not ProjectGold.objects.filter(project=project, revision=revision).exists():
        totals = agreement.figures(list(golds.values_list("tallies", flat=True)))
        with attempt.publishing():
            ProjectGold(project=project, revision=revision, agreement=totals).save()
