"""How Lab 4's results are looked at before they are compared."""

from collections.abc import Callable
from typing import Any

import numpy as np

from shared.feedback import Unmet


def kept_of_each_sign(mask: np.ndarray, coefficients: np.ndarray) -> dict[str, float]:
    return {"positive": mask[coefficients > 0].sum(), "negative": mask[coefficients < 0].sum()}


def weighted_base_rates(weights: np.ndarray, group: np.ndarray, label: np.ndarray) -> list[float]:
    return [np.average(label[group == a], weights=weights[group == a]) for a in np.unique(group)]


def penalty(result: Any, *_: Any) -> float:
    return result[0]


def gradient(result: Any, *_: Any) -> np.ndarray:
    return result[1]


def approved_shares(
    thresholds: np.ndarray, scores: np.ndarray, group: np.ndarray, rate: float
) -> list[float]:
    # The slack forgives a threshold that went through float32.
    return [np.mean(scores[group == a] >= cut - 1e-5) for a, cut in enumerate(thresholds)]


def first_and_last_rows(hull: np.ndarray, points: np.ndarray) -> np.ndarray:
    return hull[[0, -1]]


def largest_fall(hull: np.ndarray, points: np.ndarray) -> float:
    return (hull[:-1] - hull[1:]).max(initial=0)


def distance_from_the_curve(hull: np.ndarray, points: np.ndarray) -> float:
    return np.abs(hull[:, None] - points).max(axis=2).min(axis=1).max()


def height_at_each_fpr(hull: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The same whether or not the points on a straight edge are kept."""
    across, up = hull.T
    return np.interp(np.unique(points[:, 0]), across, up)


def excess_over_each_hull(point: np.ndarray, *arguments: np.ndarray) -> list[float]:
    return [max(point[1] - np.interp(point[0], *hull.T), 0.0) for hull in arguments[:2]]


def lowest_negative_chance(chances: np.ndarray, hull: np.ndarray, point: np.ndarray) -> float:
    return chances.min(initial=0)


def sum_of_chances(chances: np.ndarray, hull: np.ndarray, point: np.ndarray) -> float:
    return chances.sum()


def point_reached(chances: np.ndarray, hull: np.ndarray, point: np.ndarray) -> np.ndarray:
    return chances @ hull


def fit_and_decide(
    fit: Callable[..., Any], training: tuple[np.ndarray, ...], applicants: tuple[np.ndarray, ...]
) -> np.ndarray:
    """The applicants' chances of approval, in whole thousandths so that they are small to send."""
    rule = fit(*training)
    if not callable(rule):
        raise Unmet("It must return a function, `rule(new_features, new_group)`.")
    decided, wanted = rule(*applicants), applicants[1].shape
    try:
        chances = np.asarray(decided, dtype=float)
    except (TypeError, ValueError):
        raise Unmet("The rule must return numbers, one for each applicant.") from None
    if chances.shape != wanted:
        raise Unmet(f"The rule must return the shape {wanted}, and it returned {chances.shape}.")
    thousandths = np.round(1000 * chances)
    if not np.all((thousandths >= 0) & (thousandths <= 1000)):
        raise Unmet("The rule must return chances from 0 to 1, with no NaN.")
    return thousandths.astype(int)


def accuracy_and_gap(thousandths: Any, truth: dict[str, np.ndarray]) -> dict[str, float]:
    """The contest's referee. It trusts nothing, since `fit_and_decide` ran beside the entry."""
    label, group = truth["label"], truth["group"]
    is_one_each = isinstance(thousandths, np.ndarray) and thousandths.shape == label.shape
    if not (is_one_each and np.all((thousandths >= 0) & (thousandths <= 1000))):
        raise Unmet("The rule must return a chance from 0 to 1 for each applicant.")
    chances = thousandths / 1000
    rates = np.array(
        [[chances[(group == a) & (label == y)].mean() for y in (0, 1)] for a in (0, 1)]
    )
    return {
        "accuracy": 1 - np.abs(chances - label).mean(),
        "equalized-odds gap": np.abs(rates[0] - rates[1]).max(),
    }
