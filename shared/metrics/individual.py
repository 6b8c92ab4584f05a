"""Metrics that look at each person's outcome rather than at a group's average."""

import numpy as np

from shared.metrics.inputs import Column, as_binary, as_weights, same_length
from shared.metrics.undefined import warn_undefined


def generalized_entropy_index(
    label: Column, prediction: Column, *, alpha: float = 2.0, weights: Column | None = None
) -> float:
    """How unequal the benefits b = prediction - label + 1 are; 0 when everyone has the same.

    It is the mean of ((b / mean b)^alpha - 1) / (alpha (alpha - 1)), or its limit at alpha 0 and 1.
    For alpha <= 0, one false negative makes it infinite.
    """
    if not np.isfinite(alpha):
        raise ValueError(f"alpha must be a finite number, not {alpha!r}")
    label, prediction = as_binary(label, "label"), as_binary(prediction, "prediction")
    weights = as_weights(weights, same_length(label=label, prediction=prediction))
    shares = np.bincount(prediction - label + 1, weights, 3) / weights.sum()
    mean_benefit = shares[1] + 2 * shares[2]
    if mean_benefit == 0:
        warn_undefined("the entropy index is NaN: every row is a false negative")
        return float("nan")
    if alpha <= 0 and shares[0] > 0:
        return float("inf")
    # A benefit of 0 adds nothing to any of the sums below, as 0 log 0 = 0.
    shares, ratios = shares[1:], np.array([1, 2]) / mean_benefit
    if alpha == 0:
        return float(shares @ -np.log(ratios))
    if alpha == 1:
        return float(shares @ (ratios * np.log(ratios)))
    return float((shares @ ratios**alpha - 1) / (alpha * (alpha - 1)))


def theil_index(label: Column, prediction: Column, *, weights: Column | None = None) -> float:
    """The generalized entropy index at alpha 1."""
    return generalized_entropy_index(label, prediction, alpha=1.0, weights=weights)


def counterfactual_flip_rate(
    prediction: Column, counterfactual_prediction: Column, *, weights: Column | None = None
) -> float:
    """The share of people whose decision would differ had they been in the other group.

    Data alone cannot give the second argument. In the credit world, whose causes are known, it is
    the decisions on `applicants.counterfactual()`.
    """
    actual = as_binary(prediction, "prediction")
    imagined = as_binary(counterfactual_prediction, "counterfactual_prediction")
    rows = same_length(prediction=actual, counterfactual_prediction=imagined)
    return float(np.average(actual != imagined, weights=as_weights(weights, rows)))
