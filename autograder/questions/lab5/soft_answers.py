"""Known mistakes in soft debiasing, and right answers in other styles.

Arguments have the notebook's symbols: t is T, w is W, n is N and b is B.
"""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions import Answers
from solutions.lab5.soft import soft_gradient, soft_objective

answers = Answers()


def _drift(t: Array, w: Array) -> Array:
    return w @ (t.T @ t - np.eye(len(t))) @ w.T


def _leftover(t: Array, n: Array, b: Array) -> Array:
    return n @ t.T @ t @ b.T


@answers.wrong(
    "soft_objective", "You seem to add the two norms themselves. What does the small 2 ask for?"
)
def norms_not_squared(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(_drift(t, w)) + weight * norm(_leftover(t, n, b)))


@answers.wrong(
    "soft_objective",
    "You seem to apply the transpose of T. If a column w goes to T @ w, where does a row go?",
)
def transposes_the_map(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t.T, w, n, b, weight)


@answers.wrong(
    "soft_objective",
    "You seem to map the neutral words but not the subspace. Where is 'he - she' after the map?",
)
def leaves_the_basis_unmapped(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(_drift(t, w)) ** 2 + weight * norm(n @ t.T @ b.T) ** 2)


@answers.wrong(
    "soft_objective",
    "Your second term seems to use all the words. Should 'she' be pushed out of the subspace?",
)
def penalises_every_word(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, w, b, weight)


@answers.wrong(
    "soft_objective", "You seem to average the squared entries. How is the norm defined?"
)
def averages_the_squares(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(np.mean(_drift(t, w) ** 2) + weight * np.mean(_leftover(t, n, b) ** 2))


@answers.wrong(
    "soft_objective",
    "You seem to use each matrix's largest singular value. Which norm is `norm(M, 2)`?",
)
def spectral_norm(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(_drift(t, w), 2) ** 2 + weight * norm(_leftover(t, n, b), 2) ** 2)


@answers.wrong(
    "soft_objective", "The weight seems to be squared too. Is it inside the norm or outside?"
)
def squares_the_weight(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, n, b, weight**2)


@answers.wrong(
    "soft_objective",
    "Your second term seems to use only the first row of the basis. What if k is 2?",
)
def first_direction_only(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, n, b[:1], weight)


@answers.wrong(
    "soft_objective",
    "Your second term seems to use a largest singular value, which is right for one direction "
    "only. Which norm is `norm(M, 2)`?",
)
def spectral_norm_of_the_bias(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(_drift(t, w)) ** 2 + weight * norm(_leftover(t, n, b), 2) ** 2)


@answers.right("soft_objective")
def pair_by_pair(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    damage = sum(((t @ u) @ (t @ v) - u @ v) ** 2 for u in w for v in w)
    return float(damage + weight * sum(((t @ u) @ (t @ g)) ** 2 for u in n for g in b))


@answers.right("soft_objective")
def by_traces(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    t, w, n, b = (matrix.astype(np.float32) for matrix in (t, w, n, b))
    change = (t.T @ t - np.eye(len(t), dtype=np.float32)) @ (w.T @ w)
    mapped = b @ t.T @ t
    return np.trace(change @ change) + weight * np.trace(mapped @ (n.T @ n) @ mapped.T)


def _by_metric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return 2 * w.T @ _drift(t, w) @ w + 2 * weight * n.T @ _leftover(t, n, b) @ b


@answers.wrong(
    "soft_gradient",
    "You seem to stop at the gradient with respect to T'T. Which matrix does the solver move?",
)
def stops_at_the_metric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return _by_metric(t, w, n, b, weight)


@answers.wrong(
    "soft_gradient", "You seem to double D rather than add its transpose. Is D symmetric?"
)
def takes_d_to_be_symmetric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return 2 * t @ _by_metric(t, w, n, b, weight)


@answers.wrong(
    "soft_gradient", "Every entry is half of what it should be. What is the derivative of a square?"
)
def half_the_gradient(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b, weight) / 2


@answers.wrong(
    "soft_gradient", "You seem to multiply by T on the wrong side. Do these matrices commute?"
)
def multiplies_on_the_right(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    slope = _by_metric(t, w, n, b, weight)
    return (slope + slope.T) @ t


@answers.wrong(
    "soft_gradient", "Your gradient does not depend on the weight. Which term does it multiply?"
)
def forgets_the_weight(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b, 1.0)


@answers.wrong("soft_gradient", "Every sign is reversed. Does a gradient point uphill or downhill?")
def points_downhill(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return -soft_gradient(t, w, n, b, weight)


@answers.wrong(
    "soft_gradient",
    "Your gradient seems to use only the first row of the basis. What if k is 2?",
)
def slope_of_the_first_direction(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b[:1], weight)


@answers.right("soft_gradient")
def by_the_product_rule(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    t, w, n, b = (matrix.astype(np.float32) for matrix in (t, w, n, b))
    tw, tn, tb = t @ w.T, t @ n.T, t @ b.T
    overlap = tn.T @ tb
    return 4 * tw @ (tw.T @ tw - w @ w.T) @ w + 2 * weight * (tb @ overlap.T @ n + tn @ overlap @ b)


@answers.right("soft_gradient")
def by_central_differences(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    nudges = 1e-5 * np.eye(t.size).reshape(-1, *t.shape)
    rises = [
        soft_objective(t + nudge, w, n, b, weight) - soft_objective(t - nudge, w, n, b, weight)
        for nudge in nudges
    ]
    return np.reshape(rises, t.shape) / 2e-5
