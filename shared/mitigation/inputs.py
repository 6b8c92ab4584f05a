"""Checks on the arguments that several mitigations take."""

import numpy as np
from numpy.typing import ArrayLike

from shared.metrics.inputs import Column, Floats, Integers, as_binary


def as_features(features: ArrayLike, columns: int | None = None) -> Floats:
    """A finite (n, d) matrix, with d equal to `columns` if that is given."""
    matrix = np.asarray(features, dtype=np.float64)
    if matrix.ndim != 2 or columns not in (None, matrix.shape[1]):
        raise ValueError(f"features must have shape (n, {columns or 'd'}), not {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise ValueError("features must have no missing or infinite value")
    return matrix


def as_zeros_and_ones(values: Column, name: str) -> Integers:
    """A column in which both 0 and 1 occur, and nothing else."""
    column = as_binary(values, name)
    if column.min() == column.max():
        raise ValueError(f"{name} must hold both 0 and 1, but every row is {column[0]}")
    return column
