"""Seeded splits that keep duplicates together. They depend on no row order and no library."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

_DECORATION = re.compile(r"^\s*rt\b|https?://\S+|@\w+")
_NO_LETTERS = re.compile(r"[\W_]+")


def fingerprint(text: str) -> bytes:
    """The same for texts that differ only in case, spacing, punctuation, links or @names."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    letters = _NO_LETTERS.sub(_marks, _DECORATION.sub("", folded))
    return hashlib.sha256((letters or folded).encode()).digest()[:16]


def _marks(match: re.Match[str]) -> str:
    """Many scripts write vowels as marks, which `\\w` does not match."""
    found = match[0]
    return "" if found.isascii() else "".join(c for c in found if unicodedata.category(c)[0] == "M")


def groups(keys: Sequence[Iterable[bytes]]) -> list[list[int]]:
    """The positions of the items, grouped so that no two groups share a key."""
    parent = list(range(len(keys)))

    def root(item: int) -> int:
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    first: dict[bytes, int] = {}
    for item, mine in enumerate(keys):
        for key in mine:
            parent[root(item)] = root(first.setdefault(key, item))
    found = defaultdict(list)
    for item in range(len(keys)):
        found[root(item)].append(item)
    return list(found.values())


@dataclass(frozen=True)
class Unit:
    """What goes into a split whole."""

    key: bytes
    size: int
    stratum: tuple[str, ...] = ()
    split: str | None = None
    """Where it has to stay."""


def assign(units: Sequence[Unit], shares: Mapping[str, int], *, seed: int) -> list[str]:
    """Each unit's split.

    Stratum by stratum, in an order that the seed shuffles, a unit goes to the split that is
    furthest below its share so far. A split with a share is left empty only for lack of units.
    """
    wanted = {split: share for split, share in shares.items() if share}
    whole = sum(wanted.values())

    def place(at: int) -> tuple[tuple[str, ...], bool, bytes]:
        unit = units[at]
        return unit.stratum, unit.split is None, hashlib.sha256(b"%d:" % seed + unit.key).digest()

    order = sorted(range(len(units)), key=place)
    chosen, sizes, total = [""] * len(units), Counter[str](), 0
    for at in order:
        total += units[at].size
        chosen[at] = units[at].split or max(
            wanted, key=lambda split: wanted[split] * total - sizes[split] * whole
        )
        sizes[chosen[at]] += units[at].size
    for split in sorted(wanted.keys() - chosen, key=lambda split: (-wanted[split], split)):
        counts = Counter(chosen)
        if spare := [at for at in order if not units[at].split and counts[chosen[at]] > 1]:
            chosen[max(spare, key=lambda at: counts[chosen[at]])] = split
    return chosen
