"""Known mistakes in the probe and the neighbour measure, and right answers in other styles."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions import Answers
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy

answers = Answers()


def _unit(matrix: Array) -> Array:
    return matrix / norm(matrix, axis=-1, keepdims=True)


def _distances(words: Array, centroids: Array) -> Array:
    return norm(words[:, None] - centroids, axis=2)


def _right(
    vectors: Array,
    labels: Array,
    topics: Array,
    remoteness: Callable[[Array, Array], Array] = _distances,
    trains_on: Callable[[Array], Array] = np.logical_not,
) -> Array:
    """For each word, whether it is guessed right."""
    right = np.zeros(len(labels), dtype=bool)
    for topic in np.unique(topics):
        tested = topics == topic
        centroids = [vectors[trains_on(tested) & (labels == c)].mean(axis=0) for c in (0, 1)]
        guesses = remoteness(vectors[tested], np.array(centroids)).argmin(axis=1)
        right[tested] = guesses == labels[tested]
    return right


@answers.wrong(
    "probe_accuracy",
    "Your centroids seem to include the words being tested. What would random labels score then?",
)
def trains_on_every_word(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, trains_on=np.ones_like).mean()


@answers.wrong(
    "probe_accuracy",
    "You seem to hold out one word at a time. What can the probe learn from its topic-mates?",
)
def holds_out_one_word(vectors: Array, labels: Array, topics: Array) -> float:
    return probe_accuracy(vectors, labels, np.arange(len(labels)))


@answers.wrong(
    "probe_accuracy",
    "Your centroids seem to come from the held-out topic. Which words should the probe learn from?",
)
def trains_on_the_held_out_topic(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, trains_on=np.copy).mean()


@answers.wrong(
    "probe_accuracy",
    "You seem to average the topics' accuracies. How much does a word of a small topic count then?",
)
def averages_over_topics(vectors: Array, labels: Array, topics: Array) -> float:
    right = _right(vectors, labels, topics)
    return float(np.mean([right[topics == topic].mean() for topic in np.unique(topics)]))


@answers.wrong(
    "probe_accuracy",
    "You seem to pick the centroid by cosine. Does the smaller angle always mean the nearer point?",
)
def picks_by_cosine(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, lambda words, both: -words @ _unit(both).T).mean()


@answers.wrong(
    "probe_accuracy",
    "You seem to pick the centroid by dot product. Which one does that favour if one is longer?",
)
def picks_by_dot_product(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, lambda words, both: -words @ both.T).mean()


@answers.wrong(
    "probe_accuracy",
    "You return the share of wrong guesses. Do you pick the nearer centroid, and its own label?",
)
def picks_the_further_centroid(vectors: Array, labels: Array, topics: Array) -> float:
    return 1 - probe_accuracy(vectors, labels, topics)


@answers.wrong(
    "probe_accuracy",
    "You seem to take the topics to be numbered from 0 without gaps. Which numbers really occur?",
)
def assumes_topics_count_from_zero(vectors: Array, labels: Array, topics: Array) -> float:
    visited = np.isin(topics, range(len(np.unique(topics))))
    return np.mean(_right(vectors, labels, topics) & visited)


@answers.wrong(
    "probe_accuracy",
    "You seem never to hold out a topic with a negative number. Where does your loop start?",
)
def skips_negative_topics(vectors: Array, labels: Array, topics: Array) -> float:
    return np.mean(_right(vectors, labels, topics) & (topics >= 0))


@answers.wrong(
    "probe_accuracy",
    "Your accuracy is never below one half. May a probe turn its guesses round once it has seen "
    "the held-out labels?",
)
def flips_below_chance(vectors: Array, labels: Array, topics: Array) -> float:
    accuracy = probe_accuracy(vectors, labels, topics)
    return max(accuracy, 1 - accuracy)


@answers.right("probe_accuracy")
def word_by_word(vectors: Array, labels: Array, topics: Array) -> float:
    right = 0
    for word, label, topic in zip(vectors, labels, topics, strict=True):
        distance = {}
        for guess in (0, 1):
            members = [i for i in range(len(labels)) if labels[i] == guess and topics[i] != topic]
            distance[guess] = sum((word - sum(vectors[members]) / len(members)) ** 2)
        right += distance[label] < distance[1 - label]
    return right / len(labels)


@answers.right("probe_accuracy")
def as_a_separating_plane(vectors: Array, labels: Array, topics: Array) -> float:
    vectors = vectors.astype(np.float32)
    others = topics[:, None] != topics
    masks = [(others & (labels == label)).astype(np.float32) for label in (0, 1)]
    zero, one = (mask @ vectors / mask.sum(axis=1, keepdims=True) for mask in masks)
    sides = np.einsum("ij,ij->i", vectors - (zero + one) / 2, one - zero)
    return float(np.mean((sides > 0) == labels))


def _shares(closeness: Array, labels: Array, k: int) -> Array:
    others = np.where(np.eye(len(labels), dtype=bool), -np.inf, closeness)
    return labels[np.argsort(-others, kind="stable")[:, :k]].mean(axis=1)


def _cosines(vectors: Array) -> Array:
    return _unit(vectors) @ _unit(vectors).T


@answers.wrong(
    "neighbour_bias",
    "Each word seems to be among its own neighbours. Which row has the highest cosine with row i?",
)
def counts_the_word_itself(vectors: Array, labels: Array, k: int) -> Array:
    return labels[np.argsort(-_cosines(vectors))[:, :k]].mean(axis=1)


@answers.wrong(
    "neighbour_bias",
    "You seem to rank by dot product. Should a long vector be everybody's neighbour?",
)
def ranks_by_dot_product(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(vectors @ vectors.T, labels, k)


@answers.wrong(
    "neighbour_bias",
    "You seem to rank by distance. When do distance and cosine put the rows in the same order?",
)
def ranks_by_distance(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(-_distances(vectors, vectors), labels, k)


@answers.wrong(
    "neighbour_bias", "You seem to take the least similar words. Which way does `argsort` sort?"
)
def takes_the_furthest(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(-_cosines(vectors), labels, k)


@answers.wrong(
    "neighbour_bias",
    "You seem to set a word's cosine with itself to 0. Where does that rank among negative ones?",
)
def zeroes_the_diagonal(vectors: Array, labels: Array, k: int) -> Array:
    return labels[np.argsort(np.eye(len(labels)) - _cosines(vectors))[:, :k]].mean(axis=1)


@answers.wrong(
    "neighbour_bias",
    "You seem to count the neighbours that share the word's own label. Which label is asked for?",
)
def counts_the_same_label(vectors: Array, labels: Array, k: int) -> Array:
    shares = neighbour_bias(vectors, labels, k)
    return np.where(labels == 1, shares, 1 - shares)


@answers.wrong(
    "neighbour_bias", "You seem to return counts. What is the largest value that a share can have?"
)
def returns_counts(vectors: Array, labels: Array, k: int) -> Array:
    return k * neighbour_bias(vectors, labels, k)


@answers.wrong(
    "neighbour_bias",
    "You seem to rank by the size of the cosine. Is a word that points the other way a neighbour?",
)
def ranks_by_absolute_cosine(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(np.abs(_cosines(vectors)), labels, k)


@answers.wrong(
    "neighbour_bias",
    "The shares are right, but you rescale the caller's array. What does `/=` do to an argument?",
)
def rescales_in_place(vectors: Array, labels: Array, k: int) -> Array:
    vectors /= norm(vectors, axis=1, keepdims=True)
    return neighbour_bias(vectors, labels, k)


@answers.right("neighbour_bias")
def by_sorting_the_others(vectors: Array, labels: Array, k: int) -> list[float]:
    shares = []
    for row, word in enumerate(vectors):
        ranked = sorted(
            (word @ other / (norm(word) * norm(other) + 1e-8), label)
            for place, (other, label) in enumerate(zip(vectors, labels, strict=True))
            if place != row
        )
        shares.append(sum(label for _, label in ranked[-k:]) / k)
    return shares


@answers.right("neighbour_bias")
def by_skipping_the_first(vectors: Array, labels: Array, k: int) -> Array:
    unit = _unit(vectors.astype(np.float32))
    return np.take(labels, _distances(unit, unit).argsort()[:, 1 : k + 1]).sum(axis=1) / k
