"""soft_gradient: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array

from autograder.questions.lab5.common.soft import HIDDEN, PUBLIC, drift_of, leftover_of
from autograder.units import Question, Tolerance
from solutions.lab5.soft import soft_gradient, soft_objective

question = Question(
    answer=soft_gradient,
    points=6,
    optional=True,
    public=PUBLIC,
    hidden=HIDDEN,
    # An entry near zero is a difference of large sums, which single precision blurs.
    tolerance=Tolerance(relative=1e-4, absolute=1e-3),
    hint="Nudge one entry of T by 1e-6, and see how your objective changes. Does that match "
    "your gradient's entry, with a weight of 0 and without?",
)


def _by_metric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return 2 * w.T @ drift_of(t, w) @ w + 2 * weight * n.T @ leftover_of(t, n, b) @ b


@question.wrong(
    "You seem to stop at the gradient with respect to T'T. Which matrix does the solver move?",
)
def stops_at_the_metric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return _by_metric(t, w, n, b, weight)


@question.wrong("You seem to double D rather than add its transpose. Is D symmetric?")
def takes_d_to_be_symmetric(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return 2 * t @ _by_metric(t, w, n, b, weight)


@question.wrong("Every entry is half of what it should be. What is the derivative of a square?")
def half_the_gradient(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b, weight) / 2


@question.wrong("You seem to multiply by T on the wrong side. Do these matrices commute?")
def multiplies_on_the_right(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    slope = _by_metric(t, w, n, b, weight)
    return (slope + slope.T) @ t


@question.wrong("Your gradient does not depend on the weight. Which term does it multiply?")
def forgets_the_weight(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b, 1.0)


@question.wrong("Every sign is reversed. Does a gradient point uphill or downhill?")
def points_downhill(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return -soft_gradient(t, w, n, b, weight)


@question.wrong(
    "Your gradient seems to use only the first row of the basis. What if k is 2?",
)
def slope_of_the_first_direction(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    return soft_gradient(t, w, n, b[:1], weight)


@question.right
def by_the_product_rule(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    t, w, n, b = (matrix.astype(np.float32) for matrix in (t, w, n, b))
    tw, tn, tb = t @ w.T, t @ n.T, t @ b.T
    overlap = tn.T @ tb
    return 4 * tw @ (tw.T @ tw - w @ w.T) @ w + 2 * weight * (tb @ overlap.T @ n + tn @ overlap @ b)


@question.right
def by_central_differences(t: Array, w: Array, n: Array, b: Array, weight: float) -> Array:
    nudges = 1e-5 * np.eye(t.size).reshape(-1, *t.shape)
    rises = [
        soft_objective(t + nudge, w, n, b, weight) - soft_objective(t - nudge, w, n, b, weight)
        for nudge in nudges
    ]
    return np.reshape(rises, t.shape) / 2e-5


@question.right
def gradient_by_the_two_rules(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> Array:
    m = transform.T @ transform
    d = 2 * vectors.T @ (vectors @ m @ vectors.T - vectors @ vectors.T) @ vectors
    d += 2 * weight * neutral.T @ (neutral @ m @ basis.T) @ basis
    return transform @ (d + d.T)


@question.right
def gradient_by_the_gram_matrix(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> Array:
    gram = np.einsum("ni,nj->ij", vectors, vectors)
    change = transform.T @ transform - np.eye(len(transform))
    tn, tb = transform @ neutral.T, transform @ basis.T
    leak = tn.T @ tb
    bias = tb @ leak.T @ neutral + tn @ leak @ basis
    return 4 * transform @ gram @ change @ gram + 2 * weight * bias
