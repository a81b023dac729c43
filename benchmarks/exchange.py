"""Times `lscd import` and `lscd export` on made-up tables, with each command's peak memory.

    .venv/bin/python benchmarks/exchange.py --rows 100000
    .venv/bin/python benchmarks/exchange.py --rows 1000000

Every command starts a new process on a new SQLite database, so start-up is included, and an
import includes creating the database. A project's first export includes computing its gold.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

LSCD = Path(sys.executable).with_name("lscd")
PER_WORD = 500
FILLER = "the of and to in that was his he it with is for as had you not be her on at by".split()  # noqa: SIM905


def usages(count: int) -> Iterator[tuple[str, str, str, str, str]]:
    """Identifier, word, period, a text of about 150 characters, and the target's span."""
    chance = random.Random(0)
    for number in range(count):
        word = f"word{number // PER_WORD}"
        before, after = (" ".join(chance.choices(FILLER, k=20)) for _ in range(2))
        span = f"{len(before) + 1}:{len(before) + 1 + len(word)}"
        yield f"u{number}", word, str(1 + number % 2), f"{before} {word} {after}.", span


def uses(count: int) -> Iterator[str]:
    yield "identifier\tlemma\tgrouping\tcontext\tindexes_target_token"
    yield from map("\t".join, usages(count))


def labelled(count: int) -> Iterator[str]:
    yield "word,period,text,sense"
    for number, (_, word, period, text, _) in enumerate(usages(count)):
        yield f"{word},{period},{text},{number % 3}"


def measure(home: Path, title: str, *arguments: str | Path) -> None:
    started = time.perf_counter()
    environment = os.environ | {"LSCD_HOME": str(home), "DATABASE_URL": ""}
    process = subprocess.Popen([LSCD, *arguments], env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{title} failed")
    seconds, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
    megabytes = used.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    print(f"| {title} | {seconds:.1f} | {cpu:.1f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    print(f"| {rows:,} rows | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|")
    for title, lines, formats in (
        ("usages with spans", uses, ["wug", "jsonl"]),
        ("labelled usages without spans", labelled, ["senses"]),
    ):
        with tempfile.TemporaryDirectory() as folder:
            home, table = Path(folder, "home"), Path(folder, "table.csv")
            with table.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for line in lines(rows))
            measure(home, f"Import {title}", "import", table, "--project", "p")
            for format in formats:
                out = Path(folder, format)
                measure(
                    home, f"Export as {format}", "export", "p", "--format", format, "--out", out
                )


if __name__ == "__main__":
    main()
