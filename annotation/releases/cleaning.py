"""Which words a release leaves out, and why."""

from typing import Any

from django.utils.translation import gettext as _

from lscd_site.annotation.models import Task, WordGold
from lscd_site.annotation.releases.options import Options


def quality(gold: WordGold) -> dict[str, float | None]:
    stats = gold.pairs["stats"] if gold.pairs else None
    return {
        "pair_alpha": gold.agreement.get(Task.PAIRS, {}).get("kri_full"),
        "sense_alpha": gold.agreement.get(Task.SENSES, {}).get("alpha"),
        "noise_share": stats["excluded_nodes"] / stats["nodes"] if stats else None,
    }


def reason_to_leave_out(options: Options, lemma: str, gold: WordGold) -> dict[str, Any] | None:
    """The `filter` that the word fails, with the word's `value` and the filter's `limit`."""
    if lemma in options.without:
        return {"filter": "without", "value": None, "limit": None}
    figures = quality(gold)
    if options.min_agreement is not None:
        alphas = [figures["pair_alpha"], figures["sense_alpha"]]
        lowest = min((alpha for alpha in alphas if alpha is not None), default=None)
        if lowest is None or lowest < options.min_agreement:
            return {"filter": "min_agreement", "value": lowest, "limit": options.min_agreement}
    noise = figures["noise_share"]
    if options.max_noise is not None and noise is not None and noise > options.max_noise:
        return {"filter": "max_noise", "value": noise, "limit": options.max_noise}
    return None


def explained(reason: dict[str, Any]) -> str:
    match reason:
        case {"filter": "min_agreement", "value": None}:
            return _("its agreement cannot be measured")
        case {"filter": "min_agreement"}:
            return _("its agreement, %(value).3f, is below %(limit)g") % reason
        case {"filter": "max_noise"}:
            return _("its share of noise, %(value).3f, is above %(limit)g") % reason
    return _("the authors chose to leave it out")
