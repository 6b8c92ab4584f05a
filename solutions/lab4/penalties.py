"""Mitigation during training: add a term to the loss."""

import numpy as np


def covariance_penalty(
    coefficients: np.ndarray, features: np.ndarray, group: np.ndarray, strength: float
) -> tuple[float, np.ndarray]:
    """strength / 2 times the squared covariance of group and logit, and its gradient.

    The logits are `features @ coefficients`. The covariance divides by n, not by n - 1.

    Args:
        coefficients: (d,) floats.
        features: (n, d) floats, not necessarily centred.
        group: (n,) integers, 0 or 1.
        strength: a number, at least 0.

    Returns:
        A pair: the penalty, and its (d,) gradient with respect to the coefficients.
    """
    per_feature = (group - group.mean()) @ features / len(group)
    covariance = per_feature @ coefficients
    return strength / 2 * covariance**2, strength * covariance * per_feature


def opportunity_penalty(
    coefficients: np.ndarray,
    features: np.ndarray,
    group: np.ndarray,
    label: np.ndarray,
    strength: float,
) -> tuple[float, np.ndarray]:
    """The covariance penalty and its gradient, as if the rows with label 1 were all the data.

    Args:
        coefficients: (d,) floats.
        features: (n, d) floats.
        group: (n,) integers, 0 or 1.
        label: (n,) integers, 0 or 1. At least one is 1.
        strength: a number, at least 0.

    Returns:
        A pair: the penalty, and its (d,) gradient with respect to the coefficients.
    """
    repayers = label == 1
    return covariance_penalty(coefficients, features[repayers], group[repayers], strength)
