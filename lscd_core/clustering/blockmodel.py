"""A weighted stochastic block model (Aicher, Jacobs and Clauset 2015).

Weights are normal, with a mean for every two blocks and one variance. Pairs without a weight
are missing, not unrelated. The integrated classification likelihood picks the number of blocks.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy

from lscd_core.arrays import Floats, Ints
from lscd_core.clustering.affinity import by_component, symmetric
from lscd_core.clustering.partition import renumber, sorted_edges
from lscd_core.clustering.spectral import cuts

ITERATIONS = 30
# As a share of the weights' variance, so that a perfect fit is not infinitely likely.
MIN_VARIANCE = 0.01


def cluster(
    n: int, pairs: ArrayLike, weights: ArrayLike, *, threshold: float = 2.5, seed: int = 0
) -> Ints:
    """The model needs no threshold; it takes one to share the other methods' signature."""
    ends, values = sorted_edges(n, pairs, weights)
    seen = symmetric(n, ends, np.ones(len(values)))
    if not len(values) or np.ptp(values) == 0:
        return by_component(seen, np.zeros_like)
    scores = (values - values.mean()) / values.std()
    weight, square = symmetric(n, ends, scores), symmetric(n, ends, scores**2)
    closeness = symmetric(n, ends, np.maximum(scores, 0) + 0.01)

    def divide(nodes: Ints) -> Ints:
        model = _Model(seen[nodes][:, nodes], weight[nodes][:, nodes], square[nodes].sum())
        return max(map(model.fit, cuts(closeness[nodes][:, nodes], seed)), key=model.score)

    return by_component(seen, divide)


class _Model:
    def __init__(self, seen: csr_array, weight: csr_array, squares: float) -> None:
        self.seen, self.weight, self.squares, self.count = seen, weight, squares, seen.sum()

    def _estimate(self, member: Floats) -> tuple[float, Floats]:
        """The variance, and each node's log likelihood in each block."""
        counts, sums = self.seen @ member, self.weight @ member
        means = member.T @ sums / (member.T @ counts + 1e-9)
        variance = (self.squares - (means * (member.T @ sums)).sum()) / self.count
        variance = max(variance, MIN_VARIANCE)
        return variance, (sums @ means - counts @ means**2 / 2) / variance

    def fit(self, labels: Ints) -> Ints:
        """Mean-field EM, with half steps so that neighbours do not swap blocks for ever."""
        member = np.eye(labels.max() + 1)[labels]
        for _ in range(ITERATIONS):
            likelihood = self._estimate(member)[1] + np.log(member.mean(axis=0) + 1e-12)
            member = (member + softmax(likelihood, axis=1)) / 2
        return renumber(member.argmax(axis=1))

    def score(self, labels: Ints) -> float:
        sizes, n, m = np.bincount(labels), len(labels), self.count / 2
        k = len(sizes)
        variance = self._estimate(np.eye(k)[labels])[0]
        penalty = k * (k + 1) / 2 * np.log(m + 1) + (k - 1) * np.log(n)
        return float(xlogy(sizes, sizes / n).sum() - (m * np.log(variance) + penalty) / 2)
