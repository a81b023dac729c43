"""Train, dev and test. No text is in two of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from lscd_core import splits
from lscd_site.annotation.releases import queries
from lscd_site.annotation.releases.layout import SPLITS, UNASSIGNED
from lscd_site.annotation.releases.models import Release
from lscd_site.annotation.releases.options import SPLIT_OPTIONS, Options
from lscd_site.datasets.models import Project
from lscd_site.datasets.spans import parse_spans


class Member(NamedTuple):
    """What splitting needs to know of a usage."""

    lemma: str
    identifier: str
    grouping: str
    sense: str
    texts: tuple[bytes, ...]

    @classmethod
    def of(cls, row: dict[str, Any]) -> Member:
        """Usages with one target sentence are duplicates, however much stands around it."""
        context = row["context"]
        sentences = [context[a:b] for a, b in parse_spans(row["indexes_target_sentence"] or "")]
        texts = tuple(map(splits.fingerprint, dict.fromkeys([context, *sentences])))
        return cls(
            row["lemma"], row["identifier"], row["grouping"] or "", row["sense"] or "", texts
        )


@dataclass(frozen=True)
class Splits:
    words: dict[str, str]
    usages: dict[tuple[str, str], str]

    def of(self, lemma: str, *identifiers: str | None) -> str:
        """The split of a word, a usage or a pair. A pair that spans two splits is in neither."""
        found = {self.usages[lemma, name] for name in identifiers if name is not None}
        if not found:
            return self.words.get(lemma, UNASSIGNED)
        return found.pop() if len(found) == 1 else UNASSIGNED


def predecessors(project: Project, options: Options) -> list[Release]:
    """The releases that were split the same way, newest first. What they placed stays in place, or
    else a model trained on one version would be tested on its own training data in a later one."""
    same = {f"manifest__options__{name}": getattr(options, name) for name in SPLIT_OPTIONS}
    return list(queries.releases_of(project).filter(**same))


def split(
    options: Options, lemmas: list[str], members: list[Member], earlier: list[Release]
) -> Splits:
    duplicates = [[members[at] for at in g] for g in splits.groups([m.texts for m in members])]
    if options.split_by == "word":
        return _by_word(options, lemmas, duplicates, earlier)
    return _by_instance(options, duplicates, earlier)


def _by_word(
    options: Options, lemmas: list[str], duplicates: list[list[Member]], earlier: list[Release]
) -> Splits:
    """`attack_nn` and `Attack_vb` stay together. Words that merely share a text cannot, as such
    texts link most words of a corpus: the text is kept only where it was before, or else in the
    last split that has it."""
    before = _placed(earlier, "words", "lemma")
    families = defaultdict(list)
    for lemma in lemmas:
        families[splits.fingerprint(lemma.partition("_")[0] or lemma)].append(lemma)
    units = [
        splits.Unit(key, len(family), split=_first(map(before.get, family)))
        for key, family in families.items()
    ]
    chosen = splits.assign(units, options.shares, seed=options.seed)
    words = {
        w: name for family, name in zip(families.values(), chosen, strict=True) for w in family
    }
    usages: dict[tuple[str, str], str] = {}
    before = _placed(earlier, "usages", "lemma", "identifier")
    for group in duplicates:
        last = max((words[member.lemma] for member in group), key=SPLITS.index)
        kept = _first(before.get(member[:2]) for member in group) or last
        usages |= {m[:2]: kept if words[m.lemma] == kept else UNASSIGNED for m in group}
    return Splits(words, usages)


def _by_instance(
    options: Options, duplicates: list[list[Member]], earlier: list[Release]
) -> Splits:
    before = _placed(earlier, "usages", "lemma", "identifier")
    units = [
        splits.Unit(
            key=min(member.texts[0] for member in group),
            size=len(group),
            stratum=min((member.lemma, member.sense, member.grouping) for member in group),
            split=_first(before.get(member[:2]) for member in group),
        )
        for group in duplicates
    ]
    chosen = splits.assign(units, options.shares, seed=options.seed)
    placed = zip(duplicates, chosen, strict=True)
    return Splits({}, {member[:2]: name for group, name in placed for member in group})


def _placed(earlier: list[Release], table: str, *columns: str) -> dict[Any, str]:
    """By these columns, the split nearest to train in which a row has ever been."""
    key = itemgetter(*columns)
    return {
        key(row): name
        for name in reversed(SPLITS)
        for release in earlier
        for row in queries.rows(release, table, name, columns=list(columns))
    }


def _first(found: Iterable[str | None]) -> str | None:
    """What was once trained on is never tested on."""
    return min(filter(None, found), key=SPLITS.index, default=None)
