"""Soft debiasing (Bolukbasi et al. 2016)."""

import numpy as np


def soft_objective(
    transform: np.ndarray,
    vectors: np.ndarray,
    neutral: np.ndarray,
    basis: np.ndarray,
    weight: float,
) -> float:
    """Return ||W T'T W' - W W'||^2 + weight * ||N T'T B'||^2, where ' transposes.

    ||.||^2 is the sum of a matrix's squared entries. Rescale nothing.

    Args:
        transform: T, (d, d), not necessarily symmetric. It sends a word w to T @ w.
        vectors: W, (n, d), all the words. Rows have any length.
        neutral: N, (m, d), the words that should be neutral. Rows have any length.
        basis: B, (k, d), orthonormal rows that span the bias subspace.
        weight: lambda, at least 0.
    """
    metric = transform.T @ transform
    drift = vectors @ metric @ vectors.T - vectors @ vectors.T
    leftover = neutral @ metric @ basis.T
    return np.sum(drift**2) + weight * np.sum(leftover**2)


def soft_gradient(
    transform: np.ndarray,
    vectors: np.ndarray,
    neutral: np.ndarray,
    basis: np.ndarray,
    weight: float,
) -> np.ndarray:
    """Return the gradient of `soft_objective` with respect to `transform`, at these arguments.

    Returns:
        A (d, d) array, whose entry [i, j] is the derivative by transform[i, j].
    """
    metric = transform.T @ transform
    drift = vectors @ metric @ vectors.T - vectors @ vectors.T
    leftover = neutral @ metric @ basis.T
    by_metric = 2 * (vectors.T @ drift @ vectors + weight * neutral.T @ leftover @ basis)
    return transform @ (by_metric + by_metric.T)
