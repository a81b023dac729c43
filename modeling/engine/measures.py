"""The change measures by name. A new one is a function in `lscd_core.measures` and a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from lscd_core.measures import clusters, pairs, transport, vectors


@dataclass(frozen=True)
class Measure:
    label: str
    reads: Literal["vectors", "pairs", "costs", "clusters", "centroids"]
    compute: Callable[..., float]


MEASURES = {
    "apd": Measure("APD", "pairs", pairs.apd),
    "diasense": Measure("DiaSense", "pairs", pairs.diasense),
    "jsddot": Measure("JSDDOT", "pairs", pairs.jsddot),
    "prt": Measure("PRT (COS)", "vectors", vectors.prt),
    "apd_prt": Measure("APD-PRT", "vectors", vectors.apd_prt),
    "apd_old": Measure("APD-OLD", "vectors", vectors.apd_old),
    "apd_new": Measure("APD-NEW", "vectors", vectors.apd_new),
    "apd_old_new": Measure("APD-OLD/NEW", "vectors", vectors.apd_old_new),
    "apd_d": Measure("APD_D", "vectors", vectors.apd_direction),
    "apd_m": Measure("APD_M", "vectors", vectors.apd_magnitude),
    "apd_c": Measure("APD_C", "vectors", vectors.apd_combined),
    "variance": Measure("Variance", "vectors", vectors.variance),
    "div": Measure("DIV", "vectors", vectors.div),
    "transport": Measure("Optimal transport", "costs", transport.cost),
    "jsd": Measure("JSD on clusters", "clusters", clusters.jsd),
    "wasserstein": Measure("Wasserstein on clusters", "centroids", clusters.wasserstein),
}
