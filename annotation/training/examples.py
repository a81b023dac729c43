"""Tutorial examples as researchers type them."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from lscd_site.annotation.kinds import KINDS
from lscd_site.annotation.training import tutorial
from lscd_site.annotation.training.models import Example
from lscd_site.datasets.models import Project
from lscd_site.datasets.spans import locate, segments
from lscd_site.errors import Refusal

_MARKED = re.compile(r"\*{1,2}([^*\s](?:[^*]*[^*\s])?)\*{1,2}")


def add(
    project: Project,
    task: str,
    *,
    lemma: str,
    texts: Sequence[str],
    label: int,
    options: Sequence[str] = (),
    gloss: str = "",
    explanation: str = "",
) -> Example:
    kind = KINDS[task]
    if len(texts) != 1 + (kind.asks == "pair"):
        raise Refusal(_("An example has two passages for pairs, and otherwise one."))
    if kind.asks == "sense" and not gloss:
        raise Refusal(_("Give the sense that is to be rated."))
    if not kind.graded and len(options) < 2:
        raise Refusal(_("Give at least two senses to choose from."))
    example = {
        "lemma": lemma,
        "usages": [_segments(lemma, text) for text in texts],
        "gloss": gloss if kind.asks == "sense" else "",
        "options": [] if kind.graded else list(options),
    }
    if not tutorial.store(project, task, [example | {"label": label, "explanation": explanation}]):
        raise Refusal(_("The tutorial has this example already."))
    return project.examples.filter(task=task).latest("id")


def _segments(lemma: str, text: str) -> list[str]:
    if len(marked := _MARKED.split(text)) > 1:
        return marked
    if span := locate(lemma, text):
        return segments(text, [span])
    raise Refusal(_("“%s” was not found in a passage. Put it between asterisks: *word*.") % lemma)
