"""Agreement between annotators.

Every figure comes from a coincidence or confusion matrix. Those add up over words, so a
project's figures need no second pass over its judgments. An undefined figure is nan.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lscd_core.arrays import Floats, Ints, crosstab

type Weights = Literal["linear", "quadratic"] | None


@dataclass(frozen=True)
class Ratings:
    """Who put which item into which of the categories 0..k-1: once per item and annotator."""

    item: Ints
    annotator: Ints
    category: Ints
    k: int

    def counts(self) -> Ints:
        """(items, k): how many annotators chose each category."""
        return crosstab(self.item, self.category, (int(self.item.max(initial=-1)) + 1, self.k))

    def coincidences(self) -> Floats:
        """Krippendorff's (k, k) coincidence matrix."""
        counts = self.counts()
        counts = counts[counts.sum(axis=1) > 1]
        shares = counts / (counts.sum(axis=1, keepdims=True) - 1)
        return shares.T @ counts - np.diag(shares.sum(axis=0))

    def confusions(self) -> dict[tuple[int, int], Ints]:
        """A (k, k) table for every two annotators a < b who share an item; rows are a's."""
        order = np.lexsort((self.annotator, self.item))
        item, who, category = self.item[order], self.annotator[order], self.category[order]
        people = int(who.max(initial=0)) + 1
        couples, cells = [], []
        for gap in range(1, int(np.bincount(item).max(initial=0))):
            first = np.flatnonzero(item[:-gap] == item[gap:])
            couples.append(who[first] * people + who[first + gap])
            cells.append(category[first] * self.k + category[first + gap])
        if not couples:
            return {}
        distinct, couple = np.unique(np.concatenate(couples), return_inverse=True)
        tables = crosstab(couple, np.concatenate(cells), (len(distinct), self.k**2))
        return {
            divmod(code, people): table.reshape(self.k, self.k)
            for code, table in zip(distinct.tolist(), tables, strict=True)
        }


def alpha(
    *coincidences: Floats, level: Literal["ordinal", "nominal"], expected: Floats | None = None
) -> float:
    """Krippendorff's α = 1 − observed / expected disagreement (Krippendorff 2018).

    Several matrices are strata with categories of their own, such as words with their senses:
    each adds its observed and its expected disagreement. `expected` gives the frequencies of the
    categories from which chance is taken, in place of those in the matrix; the ordinal distances
    stay the matrix's own, as in the published `kri2`. Undefined without overlap or variance.
    """
    observed = chance = 0.0
    for matrix in coincidences:
        totals = matrix.sum(axis=0)
        if not (n := totals.sum()):
            continue
        if level == "ordinal":
            distances = np.subtract.outer(_midranks(totals), _midranks(totals)) ** 2
        else:
            distances = 1 - np.eye(len(totals))
        if expected is not None:
            totals = expected / expected.sum() * n
        observed += (matrix * distances).sum()
        chance += totals @ distances @ totals / (n - 1)
    return float(1 - observed / chance) if chance > 0 else np.nan


def spearman(confusion: Ints) -> float:
    """Spearman's ρ of two annotators, with ties; undefined if either gave only one value."""
    rows, columns = confusion.sum(axis=1), confusion.sum(axis=0)
    if min(np.count_nonzero(rows), np.count_nonzero(columns)) < 2:
        return np.nan
    x, y = _midranks(rows) - rows.sum() / 2, _midranks(columns) - rows.sum() / 2
    return float(x @ confusion @ y / np.sqrt((rows @ x**2) * (columns @ y**2)))


def kappa(*confusions: Ints, weights: Weights = None) -> float:
    """Cohen's κ (1960), or weighted κ (1968); undefined if both gave one and the same value.

    Several tables are strata, pooled as in `alpha`.
    """
    terms = (kappa_terms(table, weights=weights) for table in confusions)
    return beyond_chance(sum(terms, np.zeros(2)))


def kappa_terms(tables: Ints | Floats, *, weights: Weights = None) -> Floats:
    """The observed and the expected disagreement of a table, or of each in a stack."""
    steps = np.abs(np.subtract.outer(*2 * [np.arange(tables.shape[-1])]))
    cost = {None: steps > 0, "linear": steps, "quadratic": steps**2}[weights]
    rows, columns = tables.sum(axis=-1), tables.sum(axis=-2)
    chance = (rows @ cost * columns).sum(axis=-1) / np.maximum(rows.sum(axis=-1), 1e-300)
    return np.array([(tables * cost).sum(axis=(-2, -1)), chance])


def beyond_chance(terms: Floats) -> float:
    observed, chance = terms.ravel()
    return float(1 - observed / chance) if chance else np.nan


def mean_kappa(tables: Floats, *, weights: Weights = None) -> float:
    """The mean κ of a stack of tables, weighted by overlap, over those where it is defined."""
    observed, chance = kappa_terms(tables, weights=weights)
    defined = chance > 0
    overlap = tables.sum(axis=(1, 2))[defined]
    return beyond_chance(np.array([overlap @ (observed[defined] / chance[defined]), overlap.sum()]))


def fleiss(*coincidences: Floats) -> float:
    """Fleiss' κ (1971): nominal α with chance drawn with replacement. Strata pool as there."""
    used = [(matrix.sum(axis=0), np.trace(matrix)) for matrix in coincidences if matrix.any()]
    terms = (np.array([n.sum() - same, n.sum() - n @ n / n.sum()]) for n, same in used)
    return beyond_chance(sum(terms, np.zeros(2)).round(9))


def exact(confusion: Ints) -> float:
    """The share of items on which two annotators gave the same answer."""
    return float(np.trace(confusion) / confusion.sum()) if confusion.any() else np.nan


def overlap_mean(figures: Iterable[tuple[float, int]]) -> float:
    """The mean of the defined (figure, overlap) entries, weighted by overlap."""
    defined = [(figure, overlap) for figure, overlap in figures if not np.isnan(figure)]
    total = sum(overlap for _, overlap in defined)
    return sum(figure * overlap for figure, overlap in defined) / total if total else np.nan


def _midranks(counts: Ints | Floats) -> Floats:
    return np.cumsum(counts) - counts / 2
