"""Instruments that do not look along the gender direction (after Gonen and Goldberg 2019)."""

import numpy as np


def probe_accuracy(vectors: np.ndarray, labels: np.ndarray, topics: np.ndarray) -> float:
    """Return the share of all words that a nearest-centroid probe labels right, by held-out topic.

    A word is given the label whose centroid is nearer in Euclidean distance. The two centroids
    are plain means over the words of all the other topics. Nothing is rescaled.

    Args:
        vectors: (n, d), a word a row, of any length. No word is equally near both centroids.
        labels: (n,) integers, 0 or 1. Both occur outside any one topic.
        topics: (n,) integers, any (negative too) and in any order. Topics may differ in size.
    """
    guessed_right = []
    for topic in set(topics):
        held_out = topics == topic
        centroids = [vectors[~held_out & (labels == label)].mean(axis=0) for label in (0, 1)]
        to_0, to_1 = (np.linalg.norm(vectors[held_out] - centre, axis=1) for centre in centroids)
        guessed_right.append((to_1 < to_0) == labels[held_out])
    return np.concatenate(guessed_right).mean()


def neighbour_bias(vectors: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Return, for each word, the share of its k nearest other words, by cosine, that have label 1.

    Args:
        vectors: (n, d), a word a row, not necessarily of unit length. No cosines tie.
        labels: (n,) integers, 0 or 1.
        k: from 1 to n - 1. A word is not its own neighbour.

    Returns:
        An (n,) array of shares from 0 to 1.
    """
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    remoteness = -(directions @ directions.T)
    np.fill_diagonal(remoteness, np.inf)
    return labels[remoteness.argsort()[:, :k]].mean(axis=1)
