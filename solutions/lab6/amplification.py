"""Bias amplification, and its repair by constraints on a whole corpus (Zhao et al., 2017)."""

import numpy as np


def mean_amplification(predicted: np.ndarray, reference: np.ndarray) -> float:
    """Return how far the predicted shares pass the reference, towards each majority.

    Args:
        predicted, reference: (k,) floats from 0 to 1: each occupation's share of women.

    Returns:
        The mean over all k occupations. One whose reference is exactly 0.5 adds 0 to the sum.
    """
    towards_majority = np.sign(reference - 0.5)
    return float(np.mean(towards_majority * (predicted - reference)))


def penalized_choices(log_odds: np.ndarray, multipliers: np.ndarray) -> np.ndarray:
    """Return each sentence's pronoun, after its occupation's penalties: 1 for "she" and 0 for "he".

    Args:
        log_odds: (k, m) floats: log P(she) - log P(he), for k occupations in m sentences each.
        multipliers: (k, 2) floats, none negative. Column 0 is the penalty on "she", and
            column 1 the penalty on "he".

    Returns:
        The (k, m) choices, as integers. An exact tie goes to "he".
    """
    on_she, on_he = multipliers[:, :1], multipliers[:, 1:]
    return (log_odds - on_she + on_he > 0).astype(int)


def update_multipliers(
    multipliers: np.ndarray, choices: np.ndarray, reference: np.ndarray, margin: float, rate: float
) -> np.ndarray:
    """Return the penalties after one step of RBA. Each moves by how far its bound is broken.

    Args:
        multipliers: (k, 2) floats: the penalties on "she" (column 0) and on "he" (column 1).
        choices: (k, m) integers, 1 for "she" and 0 for "he".
        reference: (k,) floats: the share of "she" that each occupation should have.
        margin: How far a share may be from its reference, on either side.
        rate: The size of the step.

    Returns:
        The new (k, 2) multipliers, none below 0, in a new array.
    """
    excess = choices.mean(axis=1) - reference
    broken_by = np.column_stack([excess, -excess]) - margin
    return np.maximum(0, multipliers + rate * broken_by)
