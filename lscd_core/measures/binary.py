"""Whether a word changed at all."""

import numpy as np

from lscd_core import change
from lscd_core.arrays import Bools, Floats, Ints


def by_threshold(scores: Floats, *, deviations: float = 0.1) -> Bools:
    """The graded scores that are at least the mean plus some standard deviations.

    Where all scores are equal, none stands out.
    """
    return (scores >= scores.mean() + deviations * scores.std()) & (np.ptp(scores) > 0)


def by_clusters(
    labels: Ints,
    first: Bools,
    second: Bools,
    *,
    rare: change.Threshold = change.RARE,
    frequent: change.Threshold = change.FREQUENT,
) -> bool:
    """Whether a cluster was gained or lost, by the rule that makes the gold."""
    return any(
        change.gained(
            change.frequencies(labels, before),
            change.frequencies(labels, after),
            k=rare.at(int(np.sum(before))),
            n=frequent.at(int(np.sum(after))),
        ).any()
        for before, after in ((first, second), (second, first))
    )
