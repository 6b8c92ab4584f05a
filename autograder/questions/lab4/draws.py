"""Random inputs that several questions use."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

Array = np.ndarray

_GRID = 1024  # A power of two, so that a point on an edge lies on it exactly.


def shuffled_groups(rng: Generator, sizes: Sequence[int]) -> Array:
    """Group g on `sizes[g]` rows, in random order."""
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def spaced(rng: Generator, size: int, low: float, high: float) -> Array:
    """Numbers between `low` and `high` in random order, no two of them close."""
    return low + (high - low) * (rng.permutation(size) + rng.uniform(0.2, 0.8, size)) / size


def random_hull(rng: Generator, edges: int, vertical: bool = False, flat: bool = False) -> Array:
    """An upper hull whose corners all bend clearly. It may start vertical, and may end flat."""
    while True:
        runs = np.concatenate([[0] * vertical, _parts(rng, edges - vertical)])
        rises = np.concatenate([_parts(rng, edges - flat), [0] * flat])
        angles = np.arctan2(rises, runs)
        steepest_first = np.argsort(-angles)
        if np.all(np.diff(angles[steepest_first]) < -0.05):
            steps = np.column_stack([runs, rises])[steepest_first]
            return np.vstack([[0, 0], np.cumsum(steps, axis=0)]) / _GRID


def _parts(rng: Generator, count: int) -> Array:
    """Whole numbers that add up to the grid's size, none of them tiny."""
    least = _GRID // 32
    return least + rng.multinomial(_GRID - least * count, rng.dirichlet(np.ones(count)))
