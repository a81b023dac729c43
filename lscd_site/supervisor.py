"""Keeps the embedded server's workers running, and no longer than the server itself."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from lscd_site.jobs.registry import QUEUES

RESTART_CHECK_SECONDS = 2


@contextmanager
def workers() -> Iterator[None]:
    processes = {queue: _start(queue) for queue in QUEUES}
    stopping = threading.Event()

    def restart_the_dead() -> None:
        while not stopping.wait(RESTART_CHECK_SECONDS):
            for queue, process in processes.items():
                if process.poll() is not None:
                    processes[queue] = _start(queue)

    watcher = threading.Thread(target=restart_the_dead, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for process in processes.values():
            process.kill()  # Its job is taken up again at the next start.
            process.communicate()


def follow_supervisor() -> None:
    """In a worker: give way to the web server, and exit when its pipe closes, however it died."""

    def exit_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if sys.platform != "win32":
        os.nice(5)
    threading.Thread(target=exit_at_end_of_input, daemon=True).start()


def _start(queue: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "lscd_site", "worker", queue, "--supervised"],
        stdin=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | {"LSCD_HOME": str(settings.LSCD_HOME)},
    )
