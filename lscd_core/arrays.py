"""Array types, and grouped reductions that several modules need."""

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Bools = NDArray[np.bool_]


def group_medians(group: Ints, values: Floats, size: int) -> Floats:
    """The median of the values in each of the groups 0..size-1; nan for an empty group."""
    ordered = values[np.lexsort((values, group))]
    counts = np.bincount(group, minlength=size)
    filled = counts > 0
    starts, counts = (np.cumsum(counts) - counts)[filled], counts[filled]
    medians = np.full(size, np.nan)
    medians[filled] = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    return medians


def crosstab(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Ints:
    """How often each (row, column) occurs."""
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)
