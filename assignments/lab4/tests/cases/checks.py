"""How Lab 4's results are looked at before they are compared."""

from typing import Any

import numpy as np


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
