"""A word's usage graph as shapes for `gold/graph_shapes.svg`, on the page and in files."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from lscd_core import layout
from lscd_core.arrays import Bools, Floats, Ints
from lscd_core.graph import NOISE, Graph
from lscd_site.annotation import evidence as evidences
from lscd_site.annotation.evidence import Evidence
from lscd_site.annotation.gold import groups
from lscd_site.annotation.gold.groups import GREY, colour
from lscd_site.annotation.gold.queries import Names
from lscd_site.annotation.models import Pin, WordGold

WIDTH, HEIGHT, MARGIN = 900, 560, 45
MAX_STEP = 85
MAX_EDGES = 20_000
MAX_TITLES = 12
CONFLICT, INK = "#e0361f", "#70767e"
UNPLACED = -2
CORNERS = ((24, 0, 1), (4, 45, 1.25), (3, -90, 1.45), (4, 0, 1.3), (3, 90, 1.45), (5, -90, 1.15))
"""The periods' shapes: corners, turn in degrees, and size."""


@dataclass(frozen=True)
class View:
    colour: str = "cluster"
    low: float = 1
    high: float = 4
    conflicts: bool = False
    annotator: int | None = None


def conflicts(graph: Graph, labels: Ints, threshold: float) -> Bools:
    """The pairs that the clusters go against."""
    a, b = labels[graph.pairs].T
    wrong = np.where(a == b, graph.weights < threshold, graph.weights >= threshold)
    return wrong & (a >= 0) & (b >= 0)


def labels_of(evidence: Evidence, gold: WordGold) -> Ints:
    """Usages that came after the gold are UNPLACED."""
    cluster_of = dict(gold.clusters)
    return np.array([cluster_of.get(usage.id, UNPLACED) for usage in evidence.usages], dtype=int)


def period_titles(names: Names) -> list[str]:
    """In a figure, a bare 1 or 2 would not say what it is."""
    return [_("Period %s") % name if len(name) == 1 else name for name in names.periods.values()]


def draw(names: Names, gold: WordGold, view: View) -> dict[str, Any]:
    project = names.project
    evidence = evidences.load(project, gold.word)
    graph, labels, at = evidence.graph, labels_of(evidence, gold), evidence.index
    found = {group.number: group for group in groups.clusters(names, gold)}
    rows = Pin.objects.filter(word=gold.word).values_list("usage_id", "other_id")
    pins = np.array([(at[a], at[b]) for a, b in rows if a in at and b in at], int).reshape(-1, 2)
    judged = np.isin(np.arange(len(labels)), [*graph.pairs.ravel(), *pins.ravel()])
    alone = np.array([n in found and found[n].minor for n in labels.tolist()], dtype=bool)
    numbers, group = np.unique(np.where(alone & ~judged, UNPLACED, labels), return_inverse=True)
    place = {pk: n for n, pk in enumerate(names.periods)}
    period = [place.get(usage.period_id, len(place)) for usage in evidence.usages]

    weighted = ~np.isnan(graph.weights)
    lean = np.array(period) * 2 / max(len(place) - 1, 1) - 1
    pull = graph.weights[weighted] - project.threshold
    plan = layout.arrange(group, graph.pairs[weighted], pull, lean)
    points, centres, step, height = _fit(plan)
    size = round(float(np.clip(0.34 * step, 1.5, 9)), 1)

    titles = {NOISE: _("Noise"), UNPLACED: _("Not judged")}
    titles |= {n: g.title for n, g in [*found.items()][:MAX_TITLES] if not g.minor}
    titles |= {n: g.title for n, g in found.items() if g.names}
    fills = {n: g.colour for n, g in found.items()} if view.colour == "cluster" else {}
    by_period = view.colour == "period"
    edges = _edges(names, graph, labels, points, view)
    return edges | {
        "title": _("Usage graph of “%s”") % gold.word.lemma,
        "width": WIDTH,
        "height": height,
        "size": size,
        "pins": _lines(points, pins),
        "discs": [
            {"x": round(c.real), "y": round(c.imag), "r": round(r), "top": round(c.imag - r - 6)}
            | {"title": titles[n], "colour": fills.get(n, GREY)}
            for n, c, r in zip(numbers.tolist(), centres, (plan.radii + 0.3) * step, strict=True)
            if n in titles
        ],
        "nodes": [
            {"id": usage.id, "at": f"{p.real:.0f} {p.imag:.0f}", "shape": shape(when, size, p)}
            | {"colour": colour(when) if by_period else fills.get(n, GREY)}
            for usage, p, when, n in zip(
                evidence.usages, points.tolist(), period, labels.tolist(), strict=True
            )
        ],
        "legend": [
            {
                "text": name,
                "shape": shape(n, 5.5, 11 + 8j),
                "colour": colour(n) if by_period else INK,
            }
            for n, name in enumerate([*period_titles(names), _("No period")])
            if n in period
        ]
        + edges["legend"]
        + [{"text": _("Pinned"), "colour": "#8a6fd1", "width": 4}] * bool(len(pins)),
    }


def _fit(plan: layout.Layout) -> tuple[np.ndarray, np.ndarray, float, int]:
    """The usages and centres in the figure, the length of one step, and the figure's height."""
    corners = np.concatenate([plan.centres + sign * (1 + 1j) * plan.radii for sign in (-1, 1)])
    wide, tall = np.ptp(corners.real), np.ptp(corners.imag)
    step = min((WIDTH - 2 * MARGIN) / wide, (HEIGHT - 2 * MARGIN) / tall, MAX_STEP)
    height = round(tall * step + 2 * MARGIN)
    middle = complex(corners.real.min() + wide / 2, corners.imag.min() + tall / 2)
    shift = complex(WIDTH / 2, height / 2 + 8) - middle * step
    return plan.usages * step + shift, plan.centres * step + shift, float(step), height


def shape(period: int, size: float, at: complex) -> str:
    corners, turn, scale = CORNERS[period % len(CORNERS)]
    if corners > 6:
        halves = (f"a{size} {size} 0 1 0 {across} 0" for across in (2 * size, -2 * size))
        return f"M{at.real - size:.1f} {at.imag:.1f}" + "".join(halves)
    points = at + size * scale * np.exp(1j * np.radians(turn + 360 / corners * np.arange(corners)))
    return "M" + "L".join(f"{p.real:.1f} {p.imag:.1f}" for p in points.tolist()) + "Z"


def _edges(names: Names, graph: Graph, labels: Ints, points: Floats, view: View) -> dict[str, Any]:
    """Pairs that look alike share one path, which is what keeps a large graph quick to paint."""
    threshold = names.project.threshold
    wrong = conflicts(graph, labels, threshold)
    wanted = (graph.weights >= view.low) & (graph.weights <= view.high)
    if view.conflicts:
        wanted &= wrong
    if view.annotator:
        wanted &= np.isin(np.arange(len(wanted)), graph.pair[graph.annotator == view.annotator])
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(wanted))
    shown = shuffled[np.argsort(~wrong[shuffled], kind="stable")][:MAX_EDGES]

    people, counts = np.unique(graph.annotator, return_counts=True)
    people = people[np.argsort(-counts, kind="stable")].tolist()
    inks = np.full(len(wanted), INK)
    if view.colour == "annotator":
        sole = np.bincount(graph.pair)[graph.pair] == 1
        hue = {pk: colour(n) for n, pk in enumerate(people)}
        inks[graph.pair[sole]] = [hue[pk] for pk in graph.annotator[sole].tolist()]
        legend = [
            {"text": names.annotators[pk], "colour": hue[pk], "width": 3} for pk in people[:8]
        ]
        legend.append({"text": _("Several, or others"), "colour": INK, "width": 3})
    else:
        inks[wrong] = CONFLICT
        legend = [
            {"text": _("Related"), "colour": INK, "width": 2},
            {"text": _("Unrelated"), "colour": INK, "width": 0.5},
        ]
    alike = defaultdict(list)
    for edge in shown.tolist():
        alike[bool(wrong[edge]), bool(graph.weights[edge] >= threshold), inks[edge]].append(edge)
    faint = float(np.clip(9 / np.sqrt(len(shown) + 1), 0.06, 0.6))
    faint = min(2 * faint, 0.8) if view.colour == "annotator" else faint
    ink = INK if view.colour == "annotator" else CONFLICT
    return {
        "edges": [
            {"lines": _lines(points, graph.pairs[edges]), "colour": str(stroke), "dashed": dashed}
            | {"width": 1.2 if related or dashed else 0.5}
            | {"opacity": round(min(0.9, 2.6 * faint) if dashed else faint, 2)}
            for (dashed, related, stroke), edges in sorted(alike.items())
        ],
        "legend": [*legend, {"text": _("Conflict"), "colour": ink, "width": 1.5, "dashed": True}],
        "shown": len(shown),
        "wanted": int(wanted.sum()),
        "pairs": int((~np.isnan(graph.weights)).sum()),
    }


def _lines(points: np.ndarray, pairs: Ints) -> str:
    at = [f"{p.real:.0f} {p.imag:.0f}" for p in points.tolist()]
    return "".join(f"M{at[a]}L{at[b]}" for a, b in pairs.tolist())
