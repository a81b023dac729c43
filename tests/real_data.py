"""Published datasets, read from a folder outside the repository."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("LSCD_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def real(name):
    """The path of a dataset; skips the test, naming the dataset, where it is absent."""
    path = FOLDER / name
    if not path.exists():
        pytest.skip(f"real data: {name} is not in {FOLDER}")
    return path
