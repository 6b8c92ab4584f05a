"""Turn sample weights into a sample, for learners that take no weights."""

import numpy as np

from shared.metrics.inputs import Column, Integers, as_numbers, as_weights


def resample(weights: Column, seed: int = 0) -> Integers:
    """As many row numbers as there are weights, each row drawn in proportion to its weight.

    The draw is systematic: a row whose fair count is 1.3 appears once or twice, never five times.
    """
    size = len(as_numbers(weights, "weights"))
    weights = as_weights(weights, size)
    rng = np.random.default_rng(seed)
    order = rng.permutation(np.flatnonzero(weights))
    ends = np.cumsum(weights[order]) * size / weights.sum()
    return order[np.searchsorted(ends[:-1], np.arange(size) + rng.random(), side="right")]
