"""Find the bias subspace, and measure words against it."""

import numpy as np


def bias_subspace(pairs: np.ndarray, k: int = 1) -> np.ndarray:
    """The first k principal directions of the pairs, each pair centred on its own mean.

    Args:
        pairs: (m, 2, d) unit vectors: m pairs of words.
        k: how many directions, at most min(m, d).

    Returns:
        (k, d) orthonormal rows, even for k = 1. Either sign of a row is right, and so is any
        other orthonormal basis of the same subspace.
    """
    centred = pairs - pairs.mean(axis=1, keepdims=True)
    directions = np.linalg.svd(np.concatenate(centred)).Vh
    return directions[:k]


def variance_share(pairs: np.ndarray, basis: np.ndarray) -> float:
    """The share of the centred pairs' variance that lies in a subspace.

    Args:
        pairs: (m, 2, d) unit vectors. Centre each pair on its own mean.
        basis: (k, d) orthonormal rows: any subspace, not only the best one.

    Returns:
        A number from 0 to 1.
    """
    centred = pairs - pairs.mean(axis=1, keepdims=True)
    return np.square(centred @ basis.T).sum() / np.square(centred).sum()


def direct_bias(vectors: np.ndarray, direction: np.ndarray, c: float = 1.0) -> float:
    """The mean over the words of |cos(word, direction)| ** c.

    Args:
        vectors: (n, d), a word a row, not necessarily of unit length.
        direction: (d,), not necessarily of unit length.
        c: the strictness, above 0.
    """
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(direction)
    return np.mean(np.abs(vectors @ direction / lengths) ** c)


def indirect_bias(w: np.ndarray, v: np.ndarray, direction: np.ndarray) -> float:
    """The share of two words' similarity that is lost when the direction is taken out of both.

    Args:
        w: (d,) a unit vector.
        v: (d,) a unit vector, with w . v not zero.
        direction: (d,) a unit vector, parallel to neither.

    Returns:
        beta(w, v), which can be negative or above 1.
    """
    w_rest = w - (w @ direction) * direction
    v_rest = v - (v @ direction) * direction
    similarity_left = w_rest @ v_rest / (np.linalg.norm(w_rest) * np.linalg.norm(v_rest))
    return (w @ v - similarity_left) / (w @ v)
