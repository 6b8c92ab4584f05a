"""Provided parts of the instruments that look for gender bias in an embedding."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from shared.embeddings.embedding import Embedding

Array = NDArray[np.float64]
Integers = NDArray[np.integer]


def gender_projection(embedding: Embedding, words: Iterable[str]) -> Array:
    """Each word's cosine with he - she: above 0 on the side of "he"."""
    he_less_she = embedding["he"] - embedding["she"]
    return embedding.rows(words) @ he_less_she / np.linalg.norm(he_less_she)


def most_leaning(embedding: Embedding, words: list[str], count: int) -> tuple[list[str], Integers]:
    """The `count` words furthest towards "she", labelled 0, then as many towards "he", labelled 1.

    With too few words, each side gets half of them.
    """
    count = min(count, len(words) // 2)
    order = np.argsort(gender_projection(embedding, words), kind="stable")
    ranked = [words[row] for row in order]
    return ranked[:count] + ranked[len(ranked) - count :], np.repeat([0, 1], count)


def shuffled_scores(
    score: Callable[[Array, Integers, Integers], float],
    vectors: Array,
    labels: Integers,
    topics: Integers,
    shuffles: int = 100,
    seed: int = 0,
) -> Array:
    """What `score(vectors, labels, topics)` gives by luck: with labels shuffled within topics."""
    generator = np.random.default_rng(seed)
    members = [np.flatnonzero(topics == name) for name in np.unique(topics)]
    scores = np.empty(shuffles)
    for shuffle in range(shuffles):
        mixed = labels.copy()
        for rows in members:
            mixed[rows] = generator.permutation(labels[rows])
        scores[shuffle] = score(vectors, mixed, topics)
    return scores


def noise_floor(
    score: Callable[[Array, Integers, Integers], float],
    vectors: Array,
    labels: Integers,
    topics: Integers,
) -> float:
    """The 95th percentile of `shuffled_scores`: luck passes it about one time in twenty."""
    return float(np.quantile(shuffled_scores(score, vectors, labels, topics), 0.95))


def two_means_agreement(vectors: Array, labels: Integers, seed: int = 0) -> float:
    """How well two k-means clusters match the 0/1 labels: from 0.5, not at all, to 1."""
    from sklearn.cluster import KMeans

    clusters = KMeans(n_clusters=2, n_init=10, random_state=seed).fit_predict(vectors)
    agreement = float(np.mean(clusters == labels))
    return max(agreement, 1 - agreement)
