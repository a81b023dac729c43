"""What the jobs that run models share."""

import time
from dataclasses import dataclass, field
from datetime import timedelta
from math import isnan
from typing import Any

from django.conf import settings

from lscd_site.jobs.runner import Attempt
from lscd_site.modeling.engine.cache import Cache

STEPS = 1000
SETTLING_SECONDS = 5


def vector_cache() -> Cache:
    return Cache(settings.LSCD_HOME / "cache" / "vectors.sqlite3")


@dataclass
class Reporter:
    """Passes the engine's progress on to the job, with the time that the stage has left."""

    attempt: Attempt
    _stage: str = field(default="", init=False)
    _since: tuple[float, float] | None = field(default=None, init=False)

    def __call__(self, stage: str, share: float) -> None:
        if stage != self._stage or not share:
            self._stage, self._since = stage, None
        elif self._since is None:  # The first step may load the model, so timing starts after it.
            self._since = time.monotonic(), share
        else:
            spent, gained = time.monotonic() - self._since[0], share - self._since[1]
            if spent > SETTLING_SECONDS and gained > 0:
                stage += f", {_roughly(timedelta(seconds=spent * (1 - share) / gained))} left"
        self.attempt.progress(stage, int(share * STEPS), STEPS)


def _roughly(left: timedelta) -> str:
    minutes = round(left / timedelta(minutes=1))
    return f"about {minutes} minutes" if minutes > 1 else "about a minute or less"


def storable(value: Any) -> Any:
    """JSON has no nan, so undefined figures become None."""
    if isinstance(value, dict):
        return {key: storable(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [storable(inner) for inner in value]
    return None if isinstance(value, float) and isnan(value) else value
