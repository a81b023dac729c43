"""Runs a job in this process, with a progress bar on standard error."""

from typing import Any

from rich.console import Console
from rich.progress import Progress

from lscd_site.errors import Refusal
from lscd_site.jobs.actions import cancel
from lscd_site.jobs.models import Job, State
from lscd_site.jobs.runner import claim


def run(kind: str, project_id: int, **payload: Any) -> dict[str, Any]:
    """The job's result; a refusal if it failed."""
    job = Job.objects.create(kind=kind, project_id=project_id, payload=payload, foreground=True)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def show(step: str, done: int, total: int) -> None:
            bar.update(task, description=step.replace("[", r"\["), completed=done, total=total)

        try:
            if attempt := claim(job.pk, show):
                attempt.run()
        except KeyboardInterrupt:
            cancel(job)
            raise
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or "The job was cancelled.")
    return job.result
