"""Right answers written by a model from the student zip alone."""

import statistics
from itertools import pairwise

import numpy as np

from autograder.questions.lab4.draws import Array
from autograder.questions.model import Answers

answers = Answers()


@answers.right("feature_parity_mask")
def strongest_of_each_side(coefficients: Array) -> Array:
    positive = np.flatnonzero(coefficients > 0)
    negative = np.flatnonzero(coefficients < 0)
    k = min(len(positive), len(negative))
    mask = np.zeros(len(coefficients), dtype=bool)
    for side in (positive, negative):
        strongest = side[np.argsort(-np.abs(coefficients[side]))]
        mask[strongest[:k]] = True
    return mask


@answers.right("feature_parity_mask")
def one_coefficient_at_a_time(coefficients: Array) -> Array:
    def stays(c: float) -> bool:
        stronger = sum(other * c > 0 and abs(other) > abs(c) for other in coefficients)
        return bool(stronger < sum(other * c < 0 for other in coefficients))

    return np.array([stays(c) for c in coefficients], dtype=bool)


@answers.right("reweigh")
def cell_by_cell(group: Array, label: Array) -> Array:
    weights = np.zeros(len(group))
    for a in np.unique(group):
        for y in (0, 1):
            cell = (group == a) & (label == y)
            if cell.any():
                weights[cell] = np.mean(group == a) * np.mean(label == y) / cell.mean()
    return weights


@answers.right("reweigh")
def by_pandas_groups(group: Array, label: Array) -> Array:
    import pandas as pd

    rows = pd.DataFrame({"a": group, "y": label, "one": 1})
    n_a, n_y, n_ay = (rows.groupby(by)["one"].transform("sum") for by in ("a", "y", ["a", "y"]))
    return (n_a * n_y / n_ay / len(rows)).to_numpy()


@answers.right("repair")
def by_sorted_samples(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = np.zeros(len(values))
    for g, sample in enumerate(samples):
        own = group == g
        ordered = np.sort(sample)
        below = np.searchsorted(ordered, values[own], side="left")
        up_to = np.searchsorted(ordered, values[own], side="right")
        ranks[own] = (below + up_to) / (2 * len(ordered))
    target = np.median([np.quantile(sample, ranks) for sample in samples], axis=0)
    return (1 - level) * values + level * target


@answers.right("repair")
def by_percentile_of_score(
    values: Array, group: Array, samples: list[Array], level: float
) -> Array:
    from scipy.stats import percentileofscore

    result = []
    for x, a in zip(values, group, strict=True):
        rank = percentileofscore(samples[a], x, kind="mean") / 100
        worth = statistics.median(float(np.quantile(s, min(rank, 1.0))) for s in samples)
        result.append(x + level * (worth - x))
    return np.array(result)


@answers.right("covariance_penalty")
def by_the_formula(
    coefficients: Array, features: Array, group: Array, strength: float
) -> tuple[float, Array]:
    c = (group - group.mean()) @ features / len(group)
    cov = c @ coefficients
    return strength / 2 * cov**2, strength * cov * c


@answers.right("covariance_penalty")
def by_the_distance_between_means(
    coefficients: Array, features: Array, group: Array, strength: float
) -> tuple[float, Array]:
    if len(set(group.tolist())) < 2:
        return 0.0, np.zeros(len(coefficients))
    share = float(np.mean(group))
    apart = features[group == 1].mean(axis=0) - features[group == 0].mean(axis=0)
    cov = float(np.cov(group, features @ coefficients, bias=True)[0, 1])
    return 0.5 * strength * cov * cov, strength * cov * share * (1 - share) * apart


@answers.right("opportunity_penalty")
def on_the_repayers(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> tuple[float, Array]:
    repays = label == 1
    return by_the_formula(coefficients, features[repays], group[repays], strength)


@answers.right("opportunity_penalty")
def by_labels_as_weights(
    coefficients: Array, features: Array, group: Array, label: Array, strength: float
) -> tuple[float, Array]:
    weight = label / label.sum()
    c = np.einsum("i,i,ij->j", weight, group - np.average(group, weights=weight), features)
    cov = float(np.dot(c, coefficients))
    return strength * cov**2 / 2, strength * cov * c


@answers.right("group_thresholds")
def by_ceiling(scores: Array, group: Array, rate: float) -> Array:
    thresholds = []
    for g in range(group.max() + 1):
        best_first = np.sort(scores[group == g])[::-1]
        k = int(np.ceil(rate * len(best_first)))
        thresholds.append(best_first[k - 1])
    return np.array(thresholds)


@answers.right("group_thresholds")
def by_the_definition(scores: Array, group: Array, rate: float) -> Array:
    result = []
    for g in sorted(set(group.tolist())):
        own = scores[group == g]
        result.append(max(t for t in set(own.tolist()) if np.mean(own >= t) >= rate))
    return np.array(result)


@answers.right("upper_hull")
def by_a_stack(points: Array) -> Array:
    corners: list[Array] = []
    for c in points:
        while len(corners) >= 2:
            a, b = corners[-2], corners[-1]
            if (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]):
                break
            corners.pop()
        corners.append(c)
    return np.array(corners)


@answers.right("upper_hull")
def by_splitting_at_the_highest(points: Array) -> Array:
    def between(first: int, last: int) -> list[int]:
        if last - first < 2:
            return []
        dx, dy = points[last] - points[first]
        inner = points[first + 1 : last] - points[first]
        heights = inner[:, 1] * dx - inner[:, 0] * dy
        if heights.max() <= 1e-15:
            return []
        top = first + 1 + int(heights.argmax())
        return [*between(first, top), top, *between(top, last)]

    return points[[0, *between(0, len(points) - 1), len(points) - 1]]


@answers.right("equalized_odds_point")
def by_sign_changes(hull_0: Array, hull_1: Array, shares: Array, base_rates: Array) -> Array:
    xs = np.union1d(hull_0[:, 0], hull_1[:, 0])
    diff = np.interp(xs, *hull_0.T) - np.interp(xs, *hull_1.T)
    candidates = list(xs)
    for i in range(len(xs) - 1):
        if diff[i] * diff[i + 1] < 0:
            candidates.append(xs[i] + (xs[i + 1] - xs[i]) * diff[i] / (diff[i] - diff[i + 1]))
    x = np.array(candidates)
    y = np.minimum(np.interp(x, *hull_0.T), np.interp(x, *hull_1.T))
    p = shares @ base_rates
    best = np.argmin((1 - p) * x + p * (1 - y))
    return np.array([x[best], y[best]])


@answers.right("equalized_odds_point")
def by_slopes_as_constraints(
    hull_0: Array, hull_1: Array, shares: Array, base_rates: Array
) -> Array:
    from scipy.optimize import linprog

    rows, limits = [], []
    for hull in (hull_0, hull_1):
        for (x0, y0), (x1, y1) in pairwise(hull):
            if x1 > x0:
                slope = (y1 - y0) / (x1 - x0)
                rows.append([-slope, 1.0])
                limits.append(y0 - slope * x0)
    cost = [np.sum(shares * (1 - base_rates)), -np.sum(shares * base_rates)]
    return linprog(cost, A_ub=rows, b_ub=limits, bounds=(0, 1)).x


@answers.right("lottery_chances")
def by_edge_and_diagonal(hull: Array, point: Array) -> Array:
    x, y = point
    m = len(hull)
    j = min(int(np.searchsorted(hull[:, 0], x, side="right")) - 1, m - 2)
    width = hull[j + 1, 0] - hull[j, 0]
    t = (x - hull[j, 0]) / width if width > 0 else 1.0
    above = np.zeros(m)
    above[j], above[j + 1] = 1 - t, t
    below = np.zeros(m)
    below[0], below[-1] = 1 - x, x
    room = above @ hull[:, 1] - x
    mix = np.clip((y - x) / room, 0, 1) if room > 1e-12 else 0.0
    return mix * above + (1 - mix) * below


@answers.right("lottery_chances")
def by_solving_and_rescaling(hull: Array, point: Array) -> Array:
    from scipy.optimize import nnls

    chances, _ = nnls(np.vstack([hull.T, np.ones(len(hull))]), np.append(point, 1.0))
    return chances / chances.sum()
