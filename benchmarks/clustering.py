"""Reclusters the published datasets and some large synthetic graphs.

Run `python -m benchmarks.clustering` from the repository's root.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering import ties
from lscd_core.clustering.correlation import cluster
from lscd_core.clustering.partition import loss
from tests.core.test_clustering_published import published
from tests.real_data import FOLDER

type Word = tuple[int, Ints, Floats]


def timed[T](function: Callable[..., T], *arguments: object) -> tuple[T, float]:
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def on_two_threads(words: list[Word]) -> None:
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda word: cluster(*word), words))


def dataset(name: str) -> None:
    words = list(published(FOLDER / name))
    print(f"\n{name}\nlemma\tpublished\tloss\tbound\tseconds\tties\tcomplete\tseconds")
    times, tie_times, proved = [], [], 0
    for lemma, word, known in words:
        result, seconds = timed(cluster, *word)
        tied, tie_seconds = timed(ties.find, *word, result)
        row = lemma, known, result.loss, result.lower_bound, f"{seconds:.2f}"
        print(*row, len(tied.labellings), tied.complete, f"{tie_seconds:.2f}", sep="\t")
        times.append(seconds)
        tie_times.append(tie_seconds)
        proved += result.optimal
    parallel = timed(on_two_threads, [word for _, word, _ in words])[1]
    print(
        f"{proved} of {len(words)} proved; median {statistics.median(times):.2f} s; "
        f"one thread {sum(times):.1f} s; two {parallel:.1f} s ({sum(times) / parallel:.1f}×); "
        f"ties {sum(tie_times):.1f} s more on one thread"
    )


def command(name: str) -> None:
    """Whole runs of `lscd gold`. Processor time above wall time means that threads overlap."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"LSCD_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}

        def lscd(*arguments: str) -> str:
            line = [Path(sys.executable).with_name("lscd"), *arguments]
            return subprocess.check_output(line, env=environment, text=True)

        lscd("import", str(FOLDER / name), "--project", "p")
        for options in [], ["--recluster"], ["--recluster", "--check"]:
            before = os.times().children_user
            report, seconds = timed(lscd, "gold", "p", *options)
            cores = (os.times().children_user - before) / seconds
            print(f"\nlscd gold {name}", *options, f"took {seconds:.1f} s on {cores:.1f} cores")
            print(report, end="")


def synthetic(n: int, m: int | None) -> None:
    """Six planted senses, with m random pairs on the scale or all pairs with real weights."""
    rng = np.random.default_rng(0)
    truth = rng.choice(6, n, p=[0.4, 0.3, 0.15, 0.1, 0.03, 0.02])
    pairs = rng.integers(n, size=(m, 2)) if m else np.column_stack(np.triu_indices(n, 1))
    weights = np.where(np.equal(*truth[pairs].T), 3.6, 1.5) + rng.normal(0, 0.6, len(pairs))
    weights = np.clip(np.rint(weights), 1, 4) if m else weights
    result, seconds = timed(cluster, n, pairs, weights)
    figures = loss(truth, pairs, weights), result.loss, result.lower_bound, seconds
    print(n, len(pairs), *(f"{figure:.1f}" for figure in figures), sep="\t")


if __name__ == "__main__":
    print(f"First call: {timed(cluster, 3, [(0, 1), (1, 2), (0, 2)], [4, 4, 1])[1]:.1f} s")
    for name in "nordiachange-1", "dwug-en-half":
        dataset(name)
        command(name)
    print("\nusages\tpairs\tplanted\tloss\tbound\tseconds")
    for size in (1_000, 10_000), (1_000, None), (10_000, 50_000):
        synthetic(*size)
