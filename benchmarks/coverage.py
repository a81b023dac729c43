"""How often the 95% intervals hold the truth in simulated studies, and their mean width.

Run `python -m benchmarks.coverage` from the repository's root.
"""

from functools import partial

import numpy as np

from lscd_core import agreement
from lscd_core.uncertainty.intervals import over_words
from tests.core.test_uncertainty_coverage import SHARES, Study

RUNS = 500
SEED = 2026
DESIGNS = (11, 200), (100, 800), (30, None)


def per_word() -> None:
    studies = [Study(word, *design) for design in DESIGNS for word in SHARES]
    print("| Usages a period | Pairs | Word |", " | ".join(studies[0].truth), "|")
    for study in studies:
        cells = [
            f"{share:.0%} ({width:.2f})" for share, width in study.coverage(RUNS, SEED).values()
        ]
        print("", study.usages, study.pairs or "separate", study.word, *cells, "", sep=" | ")


def per_project() -> None:
    rng, ordinal = np.random.default_rng(SEED), partial(agreement.alpha, level="ordinal")
    words = [Study(word, 11, 200).sample(rng)[0] for word in list(SHARES) * 500]
    tables = np.array([word.ratings().coincidences() for word in words])
    truth = ordinal(tables.sum(axis=0))
    for size in 5, 10, 40:
        found = [over_words(rng.choice(tables, size), ordinal) for _ in range(RUNS)]
        share = np.mean([interval.low <= truth <= interval.high for interval in found])
        width = np.mean([interval.width for interval in found])
        print(f"Ordinal α over {size} words: {share:.0%} ({width:.2f})")


if __name__ == "__main__":
    per_word()
    per_project()
