"""Where to draw the usages of a graph: each group on a disc, with related groups side by side."""

import math
from dataclasses import dataclass

import numpy as np

from lscd_core.arrays import Floats, Ints

GRID = 120
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
FLATTEN = 1.7
"""How much a step down costs against a step sideways, so that the figure comes out wide."""


@dataclass(frozen=True)
class Layout:
    """Places are complex numbers, x + iy. No two usages are closer than 1."""

    usages: np.ndarray
    centres: np.ndarray
    radii: Floats


def arrange(group: Ints, pairs: Ints, pull: Floats, lean: Floats) -> Layout:
    """`group` numbers the groups from 0, and `pull` is positive for related pairs.

    On its disc a usage faces the other groups that pull it. Failing that, it lies to the left or
    the right by its `lean`, from −1 to 1.
    """
    sizes = np.bincount(group)
    radii = 0.66 * np.sqrt(sizes)
    across = group[pairs[:, 0]] != group[pairs[:, 1]]
    (a, b), pull = np.concatenate([pairs[across], pairs[across, ::-1]]).T, np.tile(pull[across], 2)
    centres = _discs(radii, group[a], group[b], pull)
    toward = centres[group[b]] - centres[group[a]]
    wish = lean.astype(complex)
    np.add.at(wish, a, 2 * np.maximum(pull, 0) * toward / np.abs(toward))
    usages = centres[group]
    for members in np.split(np.argsort(group, kind="stable"), np.cumsum(sizes)[:-1]):
        if (n := len(members)) > 1:
            seeds = 0.66 * np.sqrt(np.arange(n) + 0.5) * np.exp(1j * GOLDEN_ANGLE * np.arange(n))
            usages[members[_in_columns(wish[members])]] += seeds[_in_columns(seeds)]
    return Layout(usages, centres, radii)


def _discs(radii: Floats, a: Ints, b: Ints, pull: Floats) -> np.ndarray:
    """Largest first, each disc takes the free spot nearest to those that it is related to.

    Discs that no pair links to another come last, and so end up outside.
    """
    room = 1.3 * radii + 0.4 + 0.7 * (radii > 0.7)
    reach = 3.2 * math.sqrt((room**2).sum())
    axis = np.linspace(-reach, reach, GRID + 1)
    spots = (axis + 1j * axis[:, None]).ravel()
    clearance = np.full(len(spots), np.inf)
    centres, placed = np.zeros(len(radii), dtype=complex), np.zeros(len(radii), dtype=bool)
    for disc in np.lexsort((-radii, np.bincount(a, minlength=len(radii)) == 0)):
        near = (a == disc) & placed[b]
        weights = np.exp(3 * pull[near])
        wanted = weights @ centres[b[near]] / (weights.sum() + 0.01)
        cost = (spots.real - wanted.real) ** 2 + (FLATTEN * (spots.imag - wanted.imag)) ** 2
        free = clearance >= room[disc]
        spot = np.where(free, cost, np.inf).argmin() if free.any() else clearance.argmax()
        centres[disc], placed[disc] = spots[spot], True
        clearance = np.minimum(clearance, np.abs(spots - spots[spot]) - room[disc])
    return centres


def _in_columns(points: np.ndarray) -> Ints:
    """An order by column and then by row, which matches two sets of points place for place."""
    column = np.argsort(np.argsort(points.real, kind="stable")) // math.isqrt(len(points))
    return np.lexsort((points.imag, column))
