"""Change from the usage vectors of two periods, p (n, d) and q (m, d), in linear time.

With cosine distance the average over all pairs is 1 − p̄·q̄, where p̄ is the mean of the unit
vectors (Pranjić et al., "Tracking Semantic Change in Slovene", equation 2). Everything here
follows from that, and counts a usage's pair with itself as the paper does.
"""

import numpy as np

from lscd_core.arrays import Floats


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length 1 along the last axis; a zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _centre(vectors: Floats) -> Floats:
    return unit(vectors).mean(axis=0)


def apd(p: Floats, q: Floats) -> float:
    """Average pairwise cosine distance, 1 − p̄·q̄ (Giulianelli et al. 2020)."""
    return float(1 - _centre(p) @ _centre(q))


def apd_old(p: Floats, q: Floats) -> float:
    """APD within the earlier period, 1 − ‖p̄‖² (Laicher et al. 2021)."""
    return apd(p, p)


def apd_new(p: Floats, q: Floats) -> float:
    """APD within the later period, 1 − ‖q̄‖²."""
    return apd(q, q)


def apd_old_new(p: Floats, q: Floats) -> float:
    """The mean of APD-OLD and APD-NEW: the word's average polysemy."""
    return (apd(p, p) + apd(q, q)) / 2


def apd_direction(p: Floats, q: Floats) -> float:
    """APD_D, the part of APD that is direction: 1 − cos(p̄, q̄)."""
    return prt(unit(p), unit(q))


def apd_magnitude(p: Floats, q: Floats) -> float:
    """APD_M, the part of APD that is length: 1 − ‖p̄‖‖q̄‖."""
    return 1 - (1 - variation(p)) * (1 - variation(q))


def apd_combined(p: Floats, q: Floats) -> float:
    """APD_C, the APD of both periods together with themselves. It cannot see time."""
    both = np.concatenate([p, q])
    return apd(both, both)


def variation(vectors: Floats) -> float:
    """The mean cosine distance of unit vectors from their mean, 1 − ‖p̄‖ (Martinc et al. 2020)."""
    return float(1 - np.linalg.norm(_centre(vectors)))


def variance(p: Floats, q: Floats) -> float:
    """The variation of both periods together."""
    return variation(np.concatenate([p, q]))


def div(p: Floats, q: Floats) -> float:
    """DIV, the absolute difference between the periods' variations (Kutuzov 2020)."""
    return abs(variation(p) - variation(q))


def prt(p: Floats, q: Floats) -> float:
    """PRT, also called COS: the cosine distance between the periods' mean vectors."""
    return float(1 - unit(p.mean(axis=0)) @ unit(q.mean(axis=0)))


def apd_prt(p: Floats, q: Floats) -> float:
    """The mean of APD and PRT (Giulianelli et al. 2022)."""
    return (apd(p, q) + prt(p, q)) / 2
