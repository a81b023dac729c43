import os
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path

import psutil
import requests

PASSWORD = "benchmark-only-phrase"
USAGES = 201
"""Of each word, which makes 20,100 pairs."""


def sentence(word: int, usage: int) -> str:
    filler = "was mentioned in the minutes of the parish meeting, along with several other matters"
    return f"In report {usage} the word{word} {filler} that nobody present had expected to discuss."


def pairs(count: int) -> list[tuple[str, str]]:
    return [(sentence(n // 20_100, n), sentence(n // 20_100, n + 1)) for n in range(count)]


class Tool(ABC):
    """A server on loopback with one study of pairs, and one annotator who is logged in."""

    label_page: str

    def __init__(self, folder: Path, program: str) -> None:
        self.folder, self.program, self.http = folder, program, requests.Session()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    @abstractmethod
    def start(self, items: int) -> None: ...

    @abstractmethod
    def round_trip(self) -> None:
        """Submit one answer and have the next item."""

    @abstractmethod
    def stored(self) -> int:
        """How many answers the server has."""

    def launch(self, *arguments: object, ready: str, **environment: str) -> None:
        self.log = self.folder / "log"
        with self.log.open("w") as log:
            self.process = psutil.Popen(
                [self.program, *map(str, arguments)],
                cwd=self.folder,
                env=os.environ | environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        for _ in range(1200):
            if self.process.poll() is not None:
                break
            try:
                self.call("GET", ready)
                return
            except requests.ConnectionError:
                time.sleep(0.5)
        raise RuntimeError(self.log.read_text()[-3000:])

    def call(self, method: str, path: str, **options: object) -> requests.Response:
        csrf = {"X-CSRFToken": self.http.cookies.get("csrftoken") or ""}
        response = self.http.request(method, self.url + path, headers=csrf, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text[:500]}")
        return response

    def cpu(self) -> float:
        """Seconds used by the process that answers requests."""
        return sum(self.process.cpu_times()[:2])

    def background_cpu(self) -> float:
        return sum(sum(child.cpu_times()[:2]) for child in self.process.children(recursive=True))

    def stop(self) -> None:
        for process in [self.process, *self.process.children(recursive=True)]:
            process.kill()
        self.process.wait()
