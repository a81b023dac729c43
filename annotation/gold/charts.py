"""Figures as standalone SVG files, with black text and no background, for a paper."""

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import shorten
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from lscd_site.annotation.gold import drawing, groups, ranking
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.models import WordGold
from lscd_site.datasets.models import Project
from lscd_site.errors import Refusal

FIGURES = ("graph", "clusters", "senses")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LETTER, LINE = 7.6, 22
"""The room for a letter and a line of a legend."""


def word_figure(names: Names, gold: WordGold | None, figure: str, view: drawing.View) -> str:
    if not gold or not (gold.labels if figure == "senses" else gold.clusters):
        raise Refusal(_("This word has nothing to draw yet."))
    if figure == "clusters" and not settled(gold):
        raise Refusal(_("Too few pairs are judged to read change from the clusters."))
    if figure == "graph":
        context = drawing.draw(Names(names.project, pseudonyms=True), gold, view)
    else:
        found = groups.senses(names, gold) if figure == "senses" else groups.clusters(names, gold)
        context = shares(names, found) | {"title": _("Shares of “%s” by period") % gold.word.lemma}
    context["shapes"] = "gold/graph_shapes.svg" if figure == "graph" else "gold/shares_shapes.svg"
    return _file(context | _flowed(context["legend"], context["height"]))


def settled(gold: WordGold) -> bool:
    return not any(change["incomplete"] for change in (gold.pairs or {})["changes"])


def every_figure(project: Project) -> Iterator[tuple[str, str]]:
    """The name and text of each figure that can be drawn."""
    names = Names(project)
    with suppress(Refusal):
        yield "change", ranking_figure(project, ranking.spans(project, "")[1])
    for gold in WordGold.objects.filter(word__project=project).select_related("word").iterator(20):
        for figure in FIGURES:
            with suppress(Refusal):
                yield (
                    f"{figure}-{gold.word.lemma}",
                    word_figure(names, gold, figure, drawing.View()),
                )


def _file(context: dict[str, Any]) -> str:
    return _NOT_XML.sub(" ", render_to_string("gold/figure.svg", context))


def _flowed(legend: list[dict[str, Any]], top: int) -> dict[str, Any]:
    x, y, placed = 20, top, []
    for entry in legend:
        text = shorten(entry["text"], 90, placeholder="…") or entry["text"][:90]
        room = round(46 + LETTER * len(text))
        if x > 20 and x + room > drawing.WIDTH:
            x, y = 20, y + LINE
        placed.append(entry | {"text": text, "x": x, "y": y})
        x += room
    return {"key": placed, "height": y + LINE + 4}


def shares(names: Names, found: list[groups.Group]) -> dict[str, Any]:
    """A stacked bar for each period. The groups that have no colour are pooled."""
    parts: list[dict[str, Any]] = [
        {"mark": group.mark, "title": group.title, "colour": group.colour}
        | {"counts": group.counts}
        for group in found
        if group.colour != groups.GREY
    ]
    if rest := [group.counts for group in found if group.colour == groups.GREY]:
        counts = [*map(sum, zip(*rest, strict=True))]
        parts.append(
            {"mark": "+", "title": _("Smaller ones"), "colour": groups.GREY, "counts": counts}
        )
    bars = []
    for place, period in enumerate(drawing.period_titles(names)):
        total, start, segments = sum(part["counts"][place] for part in parts), 0.0, []
        for part in parts:
            if count := part["counts"][place]:
                share = 100 * count / total
                ends = {"start": round(start, 2), "middle": round(start + share / 2, 2)}
                segments.append(part | ends | {"count": count, "share": round(share, 2)})
                start += share
        bars.append({"period": period, "total": total, "segments": segments, "y": 14 + 44 * place})
    square = drawing.shape(1, 7, 11 + 8j)
    legend = [
        part | {"text": _captioned(part["mark"], part["title"]), "shape": square} for part in parts
    ]
    return {"bars": bars, "legend": legend, "width": drawing.WIDTH, "height": 24 + 44 * len(bars)}


def _captioned(mark: str, title: str) -> str:
    return title if mark in title.replace(":", " ").split() else f"{mark}: {title}"


def ranking_figure(project: Project, span: ranking.Span | None) -> str:
    """Words by graded change, with intervals."""
    ranked = [row for row in ranking.rank(project, span, "graded") if row.get("graded") is not None]
    if not span or not ranked:
        raise Refusal(_("No word has a graded change yet."))
    bottom = 20 + 18 * len(ranked)
    return _file(
        {
            "shapes": "gold/ranking_shapes.svg",
            "width": 580,
            "title": _("Graded change from %(first)s to %(last)s")
            % {"first": span[0], "last": span[1]},
            "rows": [row | {"y": 18 + 18 * n} for n, row in enumerate(ranked)],
            "ticks": [(f"{n / 5:.1f}", 20 * n) for n in range(6)],
            "bottom": bottom,
            "height": bottom + 64,
        },
    )
