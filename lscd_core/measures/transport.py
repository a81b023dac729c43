"""Change as a cost of optimal transport (Pranjić et al., "Tracking Semantic Change in Slovene")."""

import warnings

import numpy as np

from lscd_core.arrays import Floats

MAX_ITERATIONS = 1_000_000
MAX_SINKHORN_ITERATIONS = 100_000
SAFE_EXPONENT = 200
"""While cost / λ stays below this, exp(−cost / λ) and its scalings fit in a float."""


class NotConverged(ValueError):
    """The solver stopped before it had found the plan."""


def plan(
    costs: Floats,
    *,
    regularisation: float = 0,
    source: Floats | None = None,
    target: Floats | None = None,
) -> Floats:
    """The (n, m) plan A that minimises ⟨A, costs⟩ − λ·entropy(A).

    Its rows sum to `source` and its columns to `target`, which are uniform unless given.
    """
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # POT's docstrings.
        import ot  # Late, because it imports torch where that is installed.

    n, m = costs.shape
    source = np.full(n, 1 / n) if source is None else source
    target = np.full(m, 1 / m) if target is None else target
    costs = np.ascontiguousarray(costs - costs.min(), dtype=np.float64)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        try:
            if regularisation == 0:
                return ot.emd(source, target, costs, numItermax=MAX_ITERATIONS)
            safe = costs.max() / regularisation < SAFE_EXPONENT
            return ot.sinkhorn(
                source,
                target,
                costs,
                regularisation,
                method="sinkhorn" if safe else "sinkhorn_log",
                numItermax=MAX_SINKHORN_ITERATIONS,
                stopThr=1e-6,
            )
        except UserWarning as warning:
            raise NotConverged(
                f"Optimal transport did not converge with λ = {regularisation:g}. "
                "Try a larger λ, or 0 for the exact plan."
            ) from warning


def cost(costs: Floats, *, regularisation: float = 0) -> float:
    """⟨A, costs⟩ for the optimal plan A, without the entropy term.

    It is the exact transport cost at λ = 0, and rises towards APD as λ grows.
    """
    return float((plan(costs, regularisation=regularisation) * costs).sum())
