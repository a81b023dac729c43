"""The data folder, which holds everything that an embedded server stores."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def folder() -> Path:
    home = Path(os.environ.get("LSCD_HOME") or user_data_path("lscd")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    """The server's secret, generated on first use."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
