"""The reference investigation: name each model's adversary, and find the slip in the vectors."""

from functools import cache

import numpy as np

from shared.data.adult import Split, load_adult
from shared.feedback.datasets import Dataset
from solutions.hw3.debias import hard_debias
from solutions.hw3.geometry import bias_subspace


def investigate(delivery: Dataset) -> dict[str, object]:
    """Return each model's adversary, the slip in the vectors, the words it moved and how far."""
    adversaries = [
        _adversary_of(weights, intercept)
        for weights, intercept in zip(delivery.weights, delivery.intercepts, strict=True)
    ]
    pair_rows = np.array(
        [[delivery.words.index(word) for word in pair] for pair in delivery.equality_sets]
    )
    basis = _shared_subspace(delivery.vectors[pair_rows])

    # Hard debiasing leaves rightly debiased vectors where they are, so whatever it moves was wrong.
    repaired = hard_debias(
        delivery.words, delivery.vectors, basis, delivery.specific_words, delivery.equality_sets
    )
    # It cannot see a swapped pair, which points the other way from most pairs.
    steps = repaired[pair_rows[:, 1]] - repaired[pair_rows[:, 0]]
    swapped = pair_rows[steps @ np.median(steps, axis=0) < 0]
    repaired[swapped] = repaired[swapped[:, ::-1]]

    distances = np.linalg.norm(repaired - delivery.vectors, axis=1)
    moved = np.flatnonzero(distances > 0.01)
    if len(moved) == 0:
        slip = "none"
    elif len(swapped) > 0:
        slip = "swapped"
    elif moved[0] in pair_rows:
        is_too_long = np.linalg.norm(delivery.vectors[moved[0]]) > 1.01
        slip = "no square root" if is_too_long else "not equalized"
    else:
        # In how many directions of the subspace do these words still have a part?
        directions_left = np.linalg.matrix_rank(delivery.vectors[moved] @ basis.T, tol=0.01)
        slip = ["not rescaled", "one direction", "not neutralized"][directions_left]
    return {
        **{f"model_{number}": adversary for number, adversary in enumerate(adversaries)},
        "slip": slip,
        "words": [delivery.words[row] for row in moved],
        "distance": round(float(distances[moved].mean()), 3) if len(moved) else 0.0,
    }


def _adversary_of(weights: np.ndarray, intercept: float) -> str:
    """Name the strictest criterion whose gaps a model has closed on the test split."""
    test = _test_split()
    selected = test.features @ weights + intercept > 0

    def is_level(rows: np.ndarray) -> bool:
        women, men = (selected[rows & (test.group == group)].mean() for group in (0, 1))
        return abs(men - women) <= 0.04

    if is_level(test.label >= 0):
        return "dp"
    if not is_level(test.label == 1):
        return "none"
    return "eo" if is_level(test.label == 0) else "eopp"


@cache
def _test_split() -> Split:
    return load_adult().test


def _shared_subspace(pairs: np.ndarray) -> np.ndarray:
    """Return the plane in which most pairs differ. A pair that is not equalized would tilt it."""
    steps = pairs[:, 1] - pairs[:, 0]
    basis = bias_subspace(pairs, 2)
    for _ in range(3):
        outside = np.linalg.norm(steps - steps @ basis.T @ basis, axis=1)
        basis = bias_subspace(pairs[outside <= np.median(outside)], 2)
    return basis
