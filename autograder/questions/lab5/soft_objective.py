"""soft_objective: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.lab5.common.soft import HIDDEN, PUBLIC, drift_of, leftover_of
from autograder.units import Question
from solutions.lab5.soft import soft_objective

question = Question(
    answer=soft_objective,
    points=4,
    optional=True,
    public=PUBLIC,
    hidden=HIDDEN,
    hint="Print the two matrices inside the norms for the case above. Are they (n, n) and "
    "(m, k), and does every entry of each reach your sum?",
)


@question.wrong("You seem to add the two norms themselves. What does the small 2 ask for?")
def norms_not_squared(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(drift_of(t, w)) + weight * norm(leftover_of(t, n, b)))


@question.wrong(
    "You seem to apply the transpose of T. If a column w goes to T @ w, where does a row go?",
)
def transposes_the_map(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t.T, w, n, b, weight)


@question.wrong(
    "You seem to map the neutral words but not the subspace. Where is 'he - she' after the map?",
)
def leaves_the_basis_unmapped(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(drift_of(t, w)) ** 2 + weight * norm(n @ t.T @ b.T) ** 2)


@question.wrong(
    "Your second term seems to use all the words. Should 'she' be pushed out of the subspace?",
)
def penalises_every_word(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, w, b, weight)


@question.wrong("You seem to average the squared entries. How is the norm defined?")
def averages_the_squares(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(np.mean(drift_of(t, w) ** 2) + weight * np.mean(leftover_of(t, n, b) ** 2))


@question.wrong(
    "You seem to use each matrix's largest singular value. Which norm is `norm(M, 2)`?",
)
def spectral_norm(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(drift_of(t, w), 2) ** 2 + weight * norm(leftover_of(t, n, b), 2) ** 2)


@question.wrong("The weight seems to be squared too. Is it inside the norm or outside?")
def squares_the_weight(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, n, b, weight**2)


@question.wrong(
    "Your second term seems to use only the first row of the basis. What if k is 2?",
)
def first_direction_only(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return soft_objective(t, w, n, b[:1], weight)


@question.wrong(
    "Your second term seems to use a largest singular value, which is right for one direction "
    "only. Which norm is `norm(M, 2)`?",
)
def spectral_norm_of_the_bias(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    return float(norm(drift_of(t, w)) ** 2 + weight * norm(leftover_of(t, n, b), 2) ** 2)


@question.right
def pair_by_pair(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    damage = sum(((t @ u) @ (t @ v) - u @ v) ** 2 for u in w for v in w)
    return float(damage + weight * sum(((t @ u) @ (t @ g)) ** 2 for u in n for g in b))


@question.right
def by_traces(t: Array, w: Array, n: Array, b: Array, weight: float) -> float:
    t, w, n, b = (matrix.astype(np.float32) for matrix in (t, w, n, b))
    change = (t.T @ t - np.eye(len(t), dtype=np.float32)) @ (w.T @ w)
    mapped = b @ t.T @ t
    return np.trace(change @ change) + weight * np.trace(mapped @ (n.T @ n) @ mapped.T)


@question.right
def objective_as_written(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> float:
    m = transform.T @ transform
    damage = vectors @ m @ vectors.T - vectors @ vectors.T
    bias = neutral @ m @ basis.T
    return float((damage**2).sum() + weight * (bias**2).sum())


@question.right
def objective_by_the_gram_matrix(
    transform: Array, vectors: Array, neutral: Array, basis: Array, weight: float
) -> float:
    gram = vectors.T @ vectors
    change = (transform.T @ transform - np.eye(len(transform))) @ gram
    leak = np.inner(neutral @ transform.T, basis @ transform.T)
    return float(np.trace(change @ change) + weight * np.linalg.norm(leak, "fro") ** 2)
