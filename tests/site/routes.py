"""Every route of the site, so that a new one is checked without being listed."""

import re

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix=""):
    """Each route's name and path pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield entry.name, prefix + str(entry.pattern)


def example(pattern):
    """A path in the project `test`."""
    return "/" + re.sub(r"<[^>]+>", "1", pattern.replace("<slug:slug>", "test"))
