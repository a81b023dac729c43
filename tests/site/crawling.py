"""Finds the site's pages by following its links."""

import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit


def crawl(get, start="/"):
    """One path for each kind of page: paths that differ only in numbers and values are one kind."""
    pages, tried, waiting = {}, set(), [start]
    while waiting:
        parts = urlsplit(waiting.pop(0))
        kind = re.sub(r"\d+", "0", parts.path), frozenset(parse_qs(parts.query, True))
        if kind in tried or len(kind[1]) > 1 or parts.netloc or parts.path.startswith("/api/"):
            continue
        tried.add(kind)
        path = parts._replace(fragment="").geturl()
        response = get(path)
        assert response.status_code < 400, f"{path} answers {response.status_code}"
        if response.status_code == 200 and "text/html" in response.headers["Content-Type"]:
            pages[kind] = path
            links = re.findall(r'<a [^>]*href="([^"]*)"', response.text)
            waiting += [urljoin(path, html.unescape(link)) for link in links]
    return pages
