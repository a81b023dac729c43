"""Times import, gold, export and every page of a synthetic project, on a real server.

    python -m benchmarks.scale [--judgments N]

It uses PostgreSQL if DATABASE_URL names an empty database.
"""

import argparse
import io
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.tools.base import sentence
from benchmarks.tools.workbench import API, Workbench
from tests.site.crawling import crawl

USAGES, PAIRS = 200, 2500
"""Of each word. Two of five annotators judge each pair, and slip one time in ten."""


def dataset(judgments: int) -> bytes:
    rng, archive = np.random.default_rng(0), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for word in range(max(judgments // (2 * PAIRS), 1)):
            uses = [f"word{word}\t{u % 2 + 1}\tu{u}\t{sentence(word, u)}" for u in range(USAGES)]
            senses, rows = rng.choice(3, USAGES, p=[0.6, 0.3, 0.1]), []
            for _ in range(PAIRS):
                a, b = rng.choice(USAGES, 2, replace=False)
                for who in rng.choice(5, 2, replace=False):
                    true = 4 if senses[a] == senses[b] else 1
                    rows.append(
                        f"u{a}\tu{b}\ta{who}\t{true if rng.random() > 0.1 else rng.integers(1, 5)}"
                    )
            for name, lines in {
                "uses": ["lemma\tgrouping\tidentifier\tcontext", *uses],
                "judgments": ["identifier1\tidentifier2\tannotator\tjudgment", *rows],
            }.items():
                files.writestr(f"data/word{word}/{name}.csv", "\n".join(lines))
    return archive.getvalue()


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{time.perf_counter() - start:8.3f} s  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judgments", type=int, default=1_000_000)
    upload = {"files": ("data.zip", dataset(parser.parse_args().judgments))}
    with tempfile.TemporaryDirectory() as folder:
        server = Workbench(Path(folder), str(Path(sys.executable).with_name("lscd")))
        server.open()
        try:
            with timed("import"):
                server.finish(server.call("POST", API + "imports/", files=upload).json()["id"])
            with timed("gold, with clustering"):
                while not server.call("GET", API + "gold/").json()["agreement"]:
                    time.sleep(0.5)
            with timed("export"):
                server.finish(
                    server.call("POST", API + "exports/", json={"format": "wug"}).json()["id"]
                )
            study = {"name": "Pairs", "design": "groups", "size": 100}
            server.finish(server.call("POST", API + "studies/", json=study).json()["job"])
            for path in crawl(lambda path: server.http.get(server.url + path)).values():
                with timed(path):
                    server.call("GET", path)
            print(f"{server.process.memory_info().rss / 2**20:8.0f} MB web process")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
