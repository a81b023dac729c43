"""Guidelines and consent texts, which researchers write in Markdown."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from lscd_site.annotation.models import Study

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def standard(task: str) -> str:
    return render_to_string(f"training/guidelines/{task}.md")


def of(study: Study) -> str:
    return study.guidelines or standard(study.task)


def html(markdown: str) -> SafeString:
    """HTML in the text stays text. The top heading becomes an h2, under the page's own."""
    tokens = _MARKDOWN.parse(markdown)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    top = min((int(token.tag[1]) for token in headings), default=0)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) - top + 2, 6)}"
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment, which the page's policy forbids.
    return mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
