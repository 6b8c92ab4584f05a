"""Against feature-wise bias amplification."""

import numpy as np


def feature_parity_mask(coefficients: np.ndarray) -> np.ndarray:
    """Which features to keep, so that as many point to class 1 as to class 0.

    The sign with fewer features keeps them all. The other sign keeps equally many, those with the
    largest absolute coefficients. A coefficient of 0 points nowhere, and is never kept.

    Args:
        coefficients: (d,) floats. No two nonzero ones have the same absolute value.

    Returns:
        (d,) booleans, True for the features to keep.
    """
    each_side = min(np.sum(coefficients > 0), np.sum(coefficients < 0))
    place = np.argsort(np.argsort(coefficients))
    return (place < each_side) | (place >= len(coefficients) - each_side)
