from collections.abc import Callable

from django.urls import reverse

from lscd_site.jobs.models import Job


def page_of_project(name: str) -> Callable[[Job, str], str]:
    """A job's link to a page that takes only the project's slug."""
    return lambda job, slug: reverse(name, args=[slug])
