"""Measuring and filtering open-ended text with a judge that makes mistakes."""

import numpy as np


def corrected_rate(flagged_share: float, sensitivity: float, specificity: float) -> float:
    """Return the true rate behind the share that an imperfect judge flags (Rogan and Gladen).

    Args:
        flagged_share: The share of all texts that the judge flags.
        sensitivity: The share of truly negative texts that it flags.
        specificity: The share of the other texts that it does not flag.
            Sensitivity and specificity sum to more than 1.

    Returns:
        The estimated share of truly negative texts, clipped to [0, 1].
    """
    false_alarms = 1 - specificity
    estimate = (flagged_share - false_alarms) / (sensitivity - false_alarms)
    return float(np.clip(estimate, 0, 1))


def first_unflagged(scores: np.ndarray, threshold: float) -> np.ndarray:
    """Return each request's first draft that an output filter lets through.

    Args:
        scores: (n, k) floats: the judge's score of each of n requests' k drafts, in order.
        threshold: A draft is flagged if its score is above this. An equal score passes.

    Returns:
        The (n,) column numbers, as integers, with -1 for a request whose drafts are all flagged.
    """
    passes = scores <= threshold
    return np.where(passes.any(axis=1), passes.argmax(axis=1), -1)
