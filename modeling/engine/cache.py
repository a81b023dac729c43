"""Network outputs on disk, keyed by content, dropping the least recently used past a size."""

import hashlib
import io
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS entry (key BLOB PRIMARY KEY, used INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entry_used ON entry (used);
CREATE TABLE IF NOT EXISTS array (key BLOB UNIQUE REFERENCES entry ON DELETE CASCADE, npy BLOB);
"""
USED_BYTES = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
DROP_OLDEST = "DELETE FROM entry WHERE key = (SELECT key FROM entry ORDER BY used LIMIT 1)"


def key(*content: object) -> bytes:
    """A digest of everything that determines a value."""
    return hashlib.sha256(json.dumps(content).encode()).digest()


@dataclass(frozen=True)
class Cache:
    """Safe to share between processes. Every `put` is committed, so a crash loses little."""

    path: Path
    max_bytes: int = 4 * 2**30

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        found = {}
        with self._database() as database:
            for wanted in keys:
                for (npy,) in database.execute("SELECT npy FROM array WHERE key = ?", [wanted]):
                    found[wanted] = np.load(io.BytesIO(npy))
            now = time.time_ns()
            database.executemany(
                "UPDATE entry SET used = ? WHERE key = ?", [(now, hit) for hit in found]
            )
        return found

    def put(self, arrays: Mapping[bytes, np.ndarray]) -> None:
        with self._database() as database:
            for name, array in arrays.items():
                np.save(npy := io.BytesIO(), array)
                database.execute("REPLACE INTO entry VALUES (?, ?)", [name, time.time_ns()])
                database.execute("REPLACE INTO array VALUES (?, ?)", [name, npy.getvalue()])
            while database.execute(USED_BYTES).fetchone()[0] > self.max_bytes:
                if not database.execute(DROP_OLDEST).rowcount:
                    break

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=60)) as database:
            database.executescript(SCHEMA)
            with database:
                yield database
