import random
from collections import Counter

import pytest

from lscd_core.splits import Unit, assign, fingerprint, groups

SHARES = {"train": 70, "dev": 10, "test": 20}


def units(count, **fields):
    return [Unit(b"%d" % n, 1, **fields) for n in range(count)]


def test_a_fingerprint_ignores_what_copying_changes_and_nothing_else():
    copies = ["Café au lait!", "cafe\u0301  AU lait", "RT @someone: Café au lait https://t.co/x1"]
    assert len(set(map(fingerprint, copies))) == 1
    others = ["Café au lait", "Café au lit", "rte café au lait", "😀", "😢", "कल", "काल"]
    assert len(set(map(fingerprint, others))) == len(others)


def test_groups_follow_chains_of_shared_keys():
    assert groups([[b"a"], [b"b"], [b"c"], [b"b", b"d"], [b"d", b"a"]]) == [[0, 1, 3, 4], [2]]


def test_the_seed_decides_and_the_order_does_not():
    given = units(50)
    shuffled = random.Random(0).sample(given, len(given))

    def placed(units, seed):
        return dict(zip(units, assign(units, SHARES, seed=seed), strict=True))

    assert placed(given, 1) == placed(shuffled, 1) != placed(given, 2)
    assert Counter(placed(given, 1).values()) == {"train": 35, "dev": 5, "test": 10}


def test_every_stratum_gets_its_shares():
    given = [Unit(b"%d" % n, 1, (str(n % 7),)) for n in range(700)]
    counts = Counter(zip((u.stratum for u in given), assign(given, SHARES, seed=0), strict=True))
    assert len(counts) == 21
    assert all(count == SHARES[split] for (_, split), count in counts.items())


@pytest.mark.parametrize(
    ("count", "used"), [(1, {"train"}), (2, {"train", "test"}), (3, {*SHARES})]
)
def test_few_units_fill_as_many_splits_as_they_can(count, used):
    assert set(assign(units(count), SHARES, seed=0)) == used


def test_placed_units_stay_and_new_ones_even_out():
    chosen = assign(units(20, split="test") + units(100)[20:], SHARES, seed=0)
    assert set(chosen[:20]) == {"test"}
    assert Counter(chosen) == SHARES
