"""Finding the subgroup that fares worst, and saying how sure we are."""

from itertools import product

import numpy as np
from scipy import stats


def worst_subgroup(attributes: np.ndarray, approved: np.ndarray, min_size: int) -> np.ndarray:
    """Return the pattern with the lowest approval rate, of those matching `min_size` rows or more.

    `attributes` is (n, d), of integers from 0 up; `approved` is (n,), of 0 and 1; `min_size` is
    from 1 to n. A pattern is (d,) integers, with -1 for "any value". Of tied patterns, return any.
    """
    rates = {}
    for pattern in product(*([-1, *np.unique(column)] for column in attributes.T)):
        wanted = np.array(pattern)
        members = np.all((attributes == wanted) | (wanted == -1), axis=1)
        if members.sum() >= min_size:
            rates[pattern] = approved[members].mean()
    return np.array(min(rates, key=rates.__getitem__))


def credible_interval(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    """Return the (lower, upper) ends of the central interval that holds `level` of the posterior.

    `approvals` of `size` people were approved, and `size` may be 0. The prior is worth `prior_size`
    people, approved at `prior_rate`.
    """
    yes = prior_size * prior_rate + approvals
    no = prior_size * (1 - prior_rate) + size - approvals
    tail = (1 - level) / 2
    return float(stats.beta.ppf(tail, yes, no)), float(stats.beta.ppf(1 - tail, yes, no))
