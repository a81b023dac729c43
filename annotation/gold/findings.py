"""What a reader should know about gold, in sentences."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lscd_site.annotation.gold import queries
from lscd_site.annotation.models import Depth
from lscd_site.datasets.models import Project

MAX_LISTED = 12


def of_project(project: Project) -> list[str]:
    golds = [queries.gold_of(word) for word in queries.words_with_gold(project)]
    graphs = {gold.word.lemma: gold.pairs for gold in golds if gold and gold.pairs}
    if not graphs:
        return []
    stats = {lemma: graph["stats"] for lemma, graph in graphs.items()}
    proved = {"proved": sum(found["optimal"] for found in stats.values()), "words": len(stats)}
    lines = [_("Clusterings proved optimal: %(proved)d of %(words)d.") % proved]

    def flagged(key: str) -> list[str]:
        return [w for w, graph in graphs.items() if any(c.get(key) for c in graph["changes"])]

    gaps = [
        f"{lemma} ({found['loss']:g} ≥ {found['lower_bound']:g})"
        for lemma, found in stats.items()
        if not found["optimal"] and found["lower_bound"] and found["better_loss"] is None
    ]
    better = [
        f"{lemma} ({found['loss']:g} → {found['better_loss']:g})"
        for lemma, found in stats.items()
        if found["better_loss"] is not None
    ]
    for sentence, words in [
        (_("Unproved, with loss and lower bound: %s."), gaps),
        (_("A clustering with a lower loss than the imported one exists: %s."), better),
        (_("Equally good clusterings disagree on change: %s."), flagged("tied_binary")),
        (
            _("Too few pairs are judged to read change from the clusters: %s."),
            flagged("incomplete"),
        ),
    ]:
        if words:
            more = ", …" * (len(words) > MAX_LISTED)
            lines.append(sentence % (", ".join(words[:MAX_LISTED]) + more))
    if any(gold and gold.depth < Depth.CHECKED for gold in golds):
        lines.append(_("Ties and imported clusters are not checked yet."))
    return lines


def reasons(need: dict[str, Any]) -> list[str]:
    """Why a word needs more annotation, the weightiest first."""
    return [_reason(r["code"], r["figures"].get("n", 0)) % r["figures"] for r in need["reasons"]]


def _reason(code: str, n: int) -> str:
    return {
        "unjudged": ngettext(
            "No judgment yet places %(n)d usage.", "No judgment yet places %(n)d usages.", n
        ),
        "uncompared": ngettext(
            "No judgment compares %(n)d pair of clusters; they may be one sense.",
            "No judgment compares %(n)d pairs of clusters; they may be one sense.",
            n,
        ),
        "margin": ngettext(
            "The change label could flip with %(n)d usage.",
            "The change label could flip with %(n)d usages.",
            n,
        ),
        "tie": _("Equally good clusterings disagree on change."),
        "across": _("Too few pairs across the periods are judged."),
        "graded": _("Graded change could be anywhere from %(low).2f to %(high).2f."),
        "compare": _("COMPARE could be anywhere from %(low).2f to %(high).2f."),
        "agreement": _(
            "Annotators disagree on whether %(percent).0f%% of their shared pairs are related."
        ),
    }[code]
