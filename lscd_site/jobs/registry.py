"""The kinds of job. A feature declares its own with `@job` in its `tasks` module."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from lscd_site import features
from lscd_site.jobs.models import Job

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

QUEUES = {"analysis": 3, "models": 1}
"""How many jobs one worker of each queue runs at a time."""

type Handler = Callable[..., dict[str, Any]]


@dataclass(frozen=True)
class Kind:
    handler: Handler
    title: StrOrPromise
    queue: str
    link: Callable[[Job, str], str] | None


_kinds: dict[str, Kind] = {}


def job(
    name: str,
    title: StrOrPromise,
    *,
    queue: str = "analysis",
    link: Callable[[Job, str], str] | None = None,
) -> Callable[[Handler], Handler]:
    """Register `handler(attempt, **payload)`, which returns the job's result as JSON.

    A handler may be run again after a crash, so it writes inside `attempt.publishing()`. The
    result's `summary` is a list of sentences for the user, and its `file` names a download in
    the job's folder. `link(job, project_slug)` gives the page that shows the outcome.
    """

    def register(handler: Handler) -> Handler:
        _kinds[name] = Kind(handler, title, queue, link)
        return handler

    return register


@cache
def kinds() -> dict[str, Kind]:
    features.modules("tasks")
    return _kinds
