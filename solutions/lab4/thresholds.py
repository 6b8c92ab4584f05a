"""Mitigation after training: a threshold for each group."""

import numpy as np


def group_thresholds(scores: np.ndarray, group: np.ndarray, rate: float) -> np.ndarray:
    """For each group, the highest threshold that approves at least `rate` of its rows.

    A row is approved if its score is at least the threshold. So each threshold is one of that
    group's own scores.

    Args:
        scores: (n,) floats of any sign, in no particular order. Some may be equal.
        group: (n,) integers from 0 to G - 1, each of which occurs. G may be more than 2.
        rate: a share above 0 and at most 1.

    Returns:
        (G,) floats: group 0's threshold, then group 1's, and so on.
    """
    thresholds = []
    for number in np.unique(group):
        best_first = np.sort(scores[group == number])[::-1]
        # Comparing shares, since ceil(0.07 * 100) is 8 in floating point.
        approved_so_far = np.arange(1, len(best_first) + 1) / len(best_first)
        thresholds.append(best_first[approved_so_far >= rate][0])
    return np.array(thresholds)
