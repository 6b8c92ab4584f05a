"""probe_accuracy: its cases, known mistakes and other right answers."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.questions.lab5.common.distances import at_unit_length, distances_to
from autograder.questions.lab5.draws import floats, rows, unit_rows
from autograder.units import Case, Kind, Question
from solutions.lab5.lipstick import probe_accuracy


def _clear_guesses(vectors: np.ndarray, labels: np.ndarray, topics: np.ndarray) -> bool:
    for topic in np.unique(topics):
        classes = [vectors[(topics != topic) & (labels == label)] for label in (0, 1)]
        if min(map(len, classes)) < 2:
            return False
        near, far = (np.linalg.norm(vectors - found.mean(axis=0), axis=1) for found in classes)
        if np.abs(near - far)[topics == topic].min() < 1e-3:
            return False
    return True


def _probe_kind(
    name: str,
    sizes: dict[int, int],
    dimensions: int,
    *,
    signal: float = 0.5,
    ones: float = 0.5,
    offset: float = 0.0,
    scale: float = 1.0,
) -> Kind:
    """Topics of these sizes, in which the labels' means are `signal` deviations apart."""

    def draw(rng: Generator) -> Case:
        topics = rng.permutation(np.repeat(list(sizes), list(sizes.values())))
        while True:
            labels = (rng.random(len(topics)) < ones).astype(int)
            vectors = rows(rng, len(topics), dimensions, spread=2.5)
            vectors += signal * labels[:, None] * unit_rows(rng, 1, dimensions)
            for topic in sizes:
                vectors[topics == topic] += 0.4 * unit_rows(rng, 1, dimensions)
            vectors += offset * unit_rows(rng, 1, dimensions)
            if _clear_guesses(vectors, labels, topics):
                return Case(scale * vectors, labels, topics)

    return Kind(name, draw, draws=4)


question = Question(
    answer=probe_accuracy,
    points=9,
    public={
        "two topics in one dimension": Case(
            floats([1], [5], [4], [8]), np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])
        ),
        "three topics of unequal sizes": Case(
            floats([4, 1], [0, 3], [5, 5], [1, 1], [2, 6], [6, 2], [3, 0], [1, 4], [7, 4]),
            np.array([1, 0, 1, 0, 1, 0, 0, 0, 1]),
            np.array([0, 0, 1, 1, 1, 1, 2, 2, 0]),
        ),
        "topics with any numbers, in any order": Case(
            floats(
                *([6, -1], [1, 2], [-2, 3], [5, 4], [0, -3], [9, 1], [2, 0]),
                *([-1, 1], [3, 7], [4, -2], [1, 5]),
            ),
            np.array([0, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1]),
            np.array([7, 2, 7, 4, 2, 7, 7, 4, 2, 7, 7]),
        ),
        "a topic with a negative number": Case(
            floats([0], [9], [1], [7], [2], [8]),
            np.array([0, 1, 0, 1, 0, 1]),
            np.array([-1, -1, 0, 0, 1, 1]),
        ),
        "worse than chance": Case(
            floats([0], [5], [9], [7], [1]),
            np.array([0, 1, 1, 0, 1]),
            np.array([0, 0, 0, 1, 1]),
        ),
    },
    hidden=[
        _probe_kind("topics of one size", dict.fromkeys(range(5), 6), 4),
        _probe_kind("topics of unequal sizes", {0: 3, 1: 19, 2: 1, 3: 8}, 3),
        _probe_kind("topics with any numbers", {12: 9, -3: 11, 40: 9}, 2, signal=0.8),
        _probe_kind("one label is rare", {0: 12, 1: 14, 2: 11}, 3, ones=0.25),
        _probe_kind("long vectors", {0: 15, 1: 17}, 3, offset=2, scale=20),
        _probe_kind("more dimensions than words", {0: 6, 1: 7, 2: 6}, 24, signal=0, scale=0.3),
    ],
    hint="Print the two centroids for one held-out topic. Which words went into each?",
    equivalent={"to_1 < to_0 -> to_1 <= to_0": "No word is equally near both centroids."},
)


def _right(
    vectors: Array,
    labels: Array,
    topics: Array,
    remoteness: Callable[[Array, Array], Array] = distances_to,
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


@question.wrong(
    "Your centroids seem to include the words being tested. What would random labels score then?",
    misconception=True,
)
def trains_on_every_word(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, trains_on=np.ones_like).mean()


@question.wrong(
    "You seem to hold out one word at a time. What can the probe learn from its topic-mates?",
    misconception=True,
)
def holds_out_one_word(vectors: Array, labels: Array, topics: Array) -> float:
    return probe_accuracy(vectors, labels, np.arange(len(labels)))


@question.wrong(
    "Your centroids seem to come from the held-out topic. Which words should the probe learn from?",
)
def trains_on_the_held_out_topic(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, trains_on=np.copy).mean()


@question.wrong(
    "You seem to average the topics' accuracies. How much does a word of a small topic count then?",
)
def averages_over_topics(vectors: Array, labels: Array, topics: Array) -> float:
    right = _right(vectors, labels, topics)
    return float(np.mean([right[topics == topic].mean() for topic in np.unique(topics)]))


@question.wrong(
    "You seem to pick the centroid by cosine. Does the smaller angle always mean the nearer point?",
)
def picks_by_cosine(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(
        vectors, labels, topics, lambda words, both: -words @ at_unit_length(both).T
    ).mean()


@question.wrong(
    "You seem to pick the centroid by dot product. Which one does that favour if one is longer?",
)
def picks_by_dot_product(vectors: Array, labels: Array, topics: Array) -> float:
    return _right(vectors, labels, topics, lambda words, both: -words @ both.T).mean()


@question.wrong(
    "You return the share of wrong guesses. Do you pick the nearer centroid, and its own label?",
)
def picks_the_further_centroid(vectors: Array, labels: Array, topics: Array) -> float:
    return 1 - probe_accuracy(vectors, labels, topics)


@question.wrong(
    "You seem to take the topics to be numbered from 0 without gaps. Which numbers really occur?",
)
def assumes_topics_count_from_zero(vectors: Array, labels: Array, topics: Array) -> float:
    visited = np.isin(topics, range(len(np.unique(topics))))
    return np.mean(_right(vectors, labels, topics) & visited)


@question.wrong(
    "You seem never to hold out a topic with a negative number. Where does your loop start?",
)
def skips_negative_topics(vectors: Array, labels: Array, topics: Array) -> float:
    return np.mean(_right(vectors, labels, topics) & (topics >= 0))


@question.wrong(
    "Your accuracy is never below one half. May a probe turn its guesses round once it has seen "
    "the held-out labels?",
)
def flips_below_chance(vectors: Array, labels: Array, topics: Array) -> float:
    accuracy = probe_accuracy(vectors, labels, topics)
    return max(accuracy, 1 - accuracy)


@question.right
def word_by_word(vectors: Array, labels: Array, topics: Array) -> float:
    right = 0
    for word, label, topic in zip(vectors, labels, topics, strict=True):
        distance = {}
        for guess in (0, 1):
            members = [i for i in range(len(labels)) if labels[i] == guess and topics[i] != topic]
            distance[guess] = sum((word - sum(vectors[members]) / len(members)) ** 2)
        right += distance[label] < distance[1 - label]
    return right / len(labels)


@question.right
def as_a_separating_plane(vectors: Array, labels: Array, topics: Array) -> float:
    vectors = vectors.astype(np.float32)
    others = topics[:, None] != topics
    masks = [(others & (labels == label)).astype(np.float32) for label in (0, 1)]
    zero, one = (mask @ vectors / mask.sum(axis=1, keepdims=True) for mask in masks)
    sides = np.einsum("ij,ij->i", vectors - (zero + one) / 2, one - zero)
    return float(np.mean((sides > 0) == labels))


@question.right
def probe_topic_by_topic(vectors: Array, labels: Array, topics: Array) -> float:
    right = 0
    for t in np.unique(topics):
        held = topics == t
        d0 = np.linalg.norm(vectors[held] - vectors[~held & (labels == 0)].mean(axis=0), axis=1)
        d1 = np.linalg.norm(vectors[held] - vectors[~held & (labels == 1)].mean(axis=0), axis=1)
        right += int(((d1 < d0) == labels[held]).sum())
    return right / len(labels)


@question.right
def probe_by_data_frame(vectors: Array, labels: Array, topics: Array) -> float:
    frame = pd.DataFrame(vectors)
    hits = []
    for word, label, topic in zip(vectors, labels, topics, strict=True):
        centroids = frame[topics != topic].groupby(labels[topics != topic]).mean()
        hits.append(((centroids - word) ** 2).sum(axis=1).idxmin() == label)
    return float(np.mean(hits))
