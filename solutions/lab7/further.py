"""The optional parts: regression, clustering, bandits, association rules and transfer."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist


def fair_least_squares(
    features: np.ndarray, target: np.ndarray, group: np.ndarray, strength: float
) -> np.ndarray:
    """Return the (d,) coefficients that minimise mean squared error + strength * gap^2.

    `features` is (n, d), with independent columns; add no intercept. `target` is (n,), and `group`
    is (n,), of 0 and 1. The gap is between the two groups' mean predictions.
    """
    apart = features[group == 0].mean(axis=0) - features[group == 1].mean(axis=0)
    curvature = features.T @ features / len(target) + strength * np.outer(apart, apart)
    return np.linalg.solve(curvature, features.T @ target / len(target))


def fairlet_partners(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the partner in `second` of each row of `first`, as (n,) integers.

    Both are (n, d). Every row has one partner, and the sum of the Euclidean distances between
    partners is the least possible. Only one pairing reaches it.
    """
    _, partners = linear_sum_assignment(cdist(first, second))
    return partners


def meritocratic_chances(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Return the (k,) chances of choosing each arm: equal if it is chained to the top one, else 0.

    Arm i has the interval from `lower[i]` to `upper[i]`. The top arm has the highest upper end.
    Intervals that only touch count as overlapping.
    """
    chained = upper == upper.max()
    for _ in upper:
        chained = upper >= lower[chained].min()
    return chained / chained.sum()


def extended_lift(context: np.ndarray, member: np.ndarray, denied: np.ndarray) -> float:
    """Return the denial rate of the group's members in a context, over that of everyone in it.

    All three are (n,) boolean arrays. Return NaN if the context holds no member, or no denial.
    """
    if not (context & member).any() or not (context & denied).any():
        return float("nan")
    return float(denied[context & member].mean() / denied[context].mean())


def shifted_rate(approved: np.ndarray, stratum: np.ndarray, new_shares: np.ndarray) -> float:
    """Return the approval rate where stratum s makes up `new_shares[s]` of the people.

    `approved` is (n,), of 0 and 1. `stratum` is (n,), from 0 to k - 1, with none empty.
    `new_shares` is (k,), and sums to 1.
    """
    old_shares = np.bincount(stratum) / len(stratum)
    importance = (new_shares / old_shares)[stratum]
    return float(np.mean(importance * approved))
