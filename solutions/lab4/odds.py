"""Equalized odds after training (Hardt, Price and Srebro 2016)."""

import numpy as np


def upper_hull(points: np.ndarray) -> np.ndarray:
    """The corners of the upper convex hull of an ROC curve.

    Args:
        points: (n, 2) distinct rows of (fpr, tpr), from (0, 0) to (1, 1). Neither rate ever falls.

    Returns:
        (m, 2): the rows of `points` that are corners, in order, with (0, 0) first and (1, 1) last.
        The first edge may be vertical. A point on a straight edge may be kept or left out.
    """
    corners: list[list[float]] = []
    for point in points.tolist():  # One at a time, plain floats are faster than arrays.
        while len(corners) >= 2 and _sags(corners[-2], corners[-1], point):
            corners.pop()
        corners.append(point)
    return np.array(corners)


def _sags(before: list[float], middle: list[float], after: list[float]) -> bool:
    """Return True if `middle` lies on or under the line between the other two points."""
    run, rise = middle[0] - before[0], middle[1] - before[1]
    whole_run, whole_rise = after[0] - before[0], after[1] - before[1]
    return run * whole_rise >= rise * whole_run


def equalized_odds_point(
    hull_0: np.ndarray, hull_1: np.ndarray, shares: np.ndarray, base_rates: np.ndarray
) -> np.ndarray:
    """The (fpr, tpr) of least expected error that both groups can reach.

    Args:
        hull_0: (m, 2) rows of (fpr, tpr): group 0's upper ROC hull, from (0, 0) to (1, 1). Its fpr
            never falls. Its first edge may be vertical.
        hull_1: group 1's, likewise. It may have another number of rows.
        shares: (2,) each group's share of all people.
        base_rates: (2,) each group's share with label 1.

    Returns:
        The two numbers fpr and tpr. You may assume that one point is best.
    """
    # Between two neighbouring knots both hulls are straight, so they cross there once at most.
    knots = np.union1d(hull_0[:, 0], hull_1[:, 0])
    lead = _height(hull_0, knots) - _height(hull_1, knots)
    starts = np.flatnonzero(lead[:-1] * lead[1:] < 0)
    progress = lead[starts] / (lead[starts] - lead[starts + 1])
    fpr = np.append(knots, knots[starts] + progress * np.diff(knots)[starts])
    tpr = np.minimum(_height(hull_0, fpr), _height(hull_1, fpr))
    positives = np.dot(shares, base_rates)
    best = np.argmin((1 - positives) * fpr - positives * tpr)
    return np.array([fpr[best], tpr[best]])


def _height(hull: np.ndarray, fpr: np.ndarray) -> np.ndarray:
    """Return the hull's tpr at each fpr; on a vertical first edge, its top."""
    return np.interp(fpr, hull[:, 0], hull[:, 1])


def lottery_chances(hull: np.ndarray, point: np.ndarray) -> np.ndarray:
    """A chance for each row of the hull, such that the rows average to `point`.

    Many lotteries may do so, and any of them is right.

    Args:
        hull: (m, 2) rows of (fpr, tpr): an upper ROC hull, from (0, 0) to (1, 1). Its first edge
            may be vertical, and it may be just the diagonal.
        point: (2,) the (fpr, tpr) to reach: on or under the hull, and on or above the diagonal.

    Returns:
        (m,) floats, none negative, that add up to 1, with `chances @ hull` equal to `point`.
    """
    fpr, tpr = point
    blind = np.zeros(len(hull))
    blind[0], blind[-1] = 1 - fpr, fpr
    if np.isclose(tpr, fpr):
        return blind
    # Interpolating "always this row" along the hull gives that row's part in the point above.
    informed = np.array([np.interp(fpr, hull[:, 0], always) for always in np.eye(len(hull))])
    trust = (tpr - fpr) / (informed @ hull[:, 1] - fpr)
    return trust * informed + (1 - trust) * blind
