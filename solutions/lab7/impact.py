"""What lending does to a group's credit scores."""

import numpy as np


def score_change(
    shares: np.ndarray, repay: np.ndarray, approved: np.ndarray, gain: float, loss: float
) -> float:
    """Return the mean change of score over a whole group, approved or not.

    `shares`, `repay` and `approved` are (k,): each bin's share of the group, chance of repaying and
    chance of approval. Repaying adds `gain` points, and default subtracts `loss` points.
    """
    per_loan = repay * gain - (1 - repay) * loss
    return float(np.sum(shares * approved * per_loan))


def approve_from_top(shares: np.ndarray, rate: float) -> np.ndarray:
    """Return the (k,) chances of approval that accept the best-scoring share `rate` of a group.

    `shares` is (k,), from the lowest score to the highest. All are positive, and they sum to 1.
    `rate` is between 0 and 1, both included.
    """
    above = 1 - np.cumsum(shares)
    return np.clip((rate - above) / shares, 0, 1)
