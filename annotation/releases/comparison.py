"""Which words' gold differs between two releases, and why."""

import math
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from lscd_site.annotation.releases import queries
from lscd_site.annotation.releases.cleaning import explained
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.options import SPLIT_OPTIONS
from lscd_site.filters import figure

SCORES = {
    "change_binary": gettext_lazy("Binary change"),
    "change_graded": gettext_lazy("Graded change"),
    "COMPARE": "COMPARE",
    "EARLIER": "EARLIER",
    "LATER": "LATER",
    "sense_change": gettext_lazy("Sense change"),
    "sense_graded": gettext_lazy("Graded sense change"),
}
GOLD = {
    "clusters": gettext_lazy("Clusters"),
    "noise": gettext_lazy("Usages that are noise"),
    "pairs": gettext_lazy("Pairs with a relatedness"),
    "labels": gettext_lazy("Usages with a sense"),
    "presence": gettext_lazy("Senses present in a period"),
}
EVIDENCE = {
    "usages": gettext_lazy("Usages"),
    "judgments": gettext_lazy("Judgments"),
    "decisions": gettext_lazy("Adjudicators’ decisions"),
    "senses": gettext_lazy("Senses in the inventory"),
    "pins": gettext_lazy("Pinned pairs"),
}
SETTINGS = {
    "threshold": (gettext_lazy("Same-sense threshold"), {"clusters"}),
    "recluster": (gettext_lazy("Set imported clusters aside"), {"clusters", "noise"}),
    "rare": (gettext_lazy("k for gain and loss"), {"change_binary"}),
    "frequent": (gettext_lazy("n for gain and loss"), {"change_binary"}),
    "min_instances": (gettext_lazy("Instances that attest a sense"), {"presence"}),
    "include_models": (gettext_lazy("Count models as annotators"), {"judgments"}),
    "periods": (gettext_lazy("Periods"), set(SCORES)),
}
"""Each with what it bears on, so that it is blamed only where that differs."""
OTHER_SPLITS = gettext_lazy(
    "The splits were drawn differently: do not train on one version and test on the other."
)


@dataclass(frozen=True)
class Difference:
    what: str
    before: Any
    after: Any
    text: str
    periods: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class WordChange:
    lemma: str
    status: str
    """added, removed or changed."""
    gold: list[Difference]
    why: list[Difference]


@dataclass(frozen=True)
class Comparison:
    settings: list[Difference]
    words: list[WordChange]
    unchanged: int
    warning: str


def compare(old: Release, new: Release) -> Comparison:
    before, after = queries.profiles(old), queries.profiles(new)
    was, now = (r.manifest["settings"] | {"periods": r.manifest["periods"]} for r in (old, new))
    settings = [
        _difference(name, title, was[name], now[name])
        for name, (title, _affected) in SETTINGS.items()
        if was[name] != now[name]
    ]
    words, lemmas = [], sorted(before.keys() | after.keys())
    for lemma in lemmas:
        if lemma not in before:
            words.append(WordChange(lemma, "added", [], [_absence(old, lemma)]))
        elif lemma not in after:
            words.append(WordChange(lemma, "removed", [], [_absence(new, lemma)]))
        elif gold := _gold(before[lemma], after[lemma]):
            why = _causes(before[lemma], after[lemma], gold, settings)
            words.append(WordChange(lemma, "changed", gold, why or [_elsewhere(old, new)]))
    same_splits = all(
        old.manifest["options"][n] == new.manifest["options"][n] for n in SPLIT_OPTIONS
    )
    return Comparison(
        settings, words, len(lemmas) - len(words), "" if same_splits else str(OTHER_SPLITS)
    )


def _gold(before: dict[str, Any], after: dict[str, Any]) -> list[Difference]:
    was, now = (
        {(c["grouping1"], c["grouping2"]): c for c in p["changes"]} for p in (before, after)
    )
    scores = [
        _difference(name, f"{title}, {'–'.join(periods)}", a, b, list(periods))
        for periods in now | was
        for name, title in SCORES.items()
        if _differ(a := was.get(periods, {}).get(name), b := now.get(periods, {}).get(name))
    ]
    return scores + _parts(GOLD, before["gold"], after["gold"])


def _causes(
    before: dict[str, Any],
    after: dict[str, Any],
    gold: list[Difference],
    settings: list[Difference],
) -> list[Difference]:
    causes = _parts(EVIDENCE, before["evidence"], after["evidence"])
    differing = {difference.what for difference in gold + causes}
    causes += [setting for setting in settings if SETTINGS[setting.what][1] & differing]
    was, now = before["imported"], after["imported"]
    if differing & {"clusters", "noise"} and (was or now):
        text = (
            _("Its clusters now come from a file.")
            if now
            else _("Its imported clusters were replaced by computed ones.")
        )
        if was and now:
            text = _("Other clusters were imported.")
        causes.append(Difference("imported", was, now, text))
    return causes


def _parts(titles: dict[str, Any], was: dict[str, Any], now: dict[str, Any]) -> list[Difference]:
    found = []
    for name, title in titles.items():
        a, b = was[name]["count"], now[name]["count"]
        if a != b:
            found.append(_difference(name, title, a, b))
        elif was[name]["digest"] != now[name]["digest"]:
            text = _("%(title)s: still %(count)s, but not the same") % {
                "title": title,
                "count": _shown(a),
            }
            found.append(Difference(name, a, b, text))
    return found


def _absence(release: Release, lemma: str) -> Difference:
    if reason := release.manifest["left_out"].get(lemma):
        text = _("Version %(name)s leaves it out: %(why)s.") % {
            "name": release,
            "why": explained(reason),
        }
        return Difference(reason["filter"], None, None, text)
    return Difference("word", None, None, _("The project did not have it at version %s.") % release)


def _elsewhere(old: Release, new: Release) -> Difference:
    was, now = old.manifest["software"], new.manifest["software"]
    if was != now:
        return _difference("software", _("Software"), was, now)
    return Difference("unknown", None, None, _("Nothing that the releases record explains it."))


def _differ(a: Any, b: Any) -> bool:
    """Machines may round the last digits of one score differently."""
    return (
        not math.isclose(a, b, abs_tol=1e-9)
        if isinstance(a, float) and isinstance(b, float)
        else a != b
    )


def _difference(
    what: str, title: Any, a: Any, b: Any, periods: list[str] | None = None
) -> Difference:
    return Difference(what, a, b, f"{title}: {_shown(a)} → {_shown(b)}", periods or [])


def _shown(value: Any) -> str:
    match value:
        case None:
            return _("no value")
        case bool():
            return _("yes") if value else _("no")
        case int():
            return f"{value:,}"
        case str():
            return value
        case list():
            return ", ".join(value)
    return figure(value, 3)
