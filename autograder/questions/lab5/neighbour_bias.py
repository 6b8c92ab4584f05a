"""neighbour_bias: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm
from numpy.random import Generator

from autograder.questions.lab5.common.distances import at_unit_length, distances_to
from autograder.questions.lab5.draws import floats, unit_rows
from autograder.units import Case, Kind, Question
from solutions.lab5.lipstick import neighbour_bias


def _neighbour_kind(name: str, count: int, dimensions: int, k: int, spread: float = 4.0) -> Kind:
    def draw(rng: Generator) -> Case:
        labels = rng.permutation(np.arange(count) < 0.4 * count).astype(int)
        while True:
            directions = unit_rows(rng, count, dimensions)
            # Each word, its k neighbours and the next in line.
            cosines = np.sort(directions @ directions.T)[:, ::-1][:, : k + 2]
            if np.abs(np.diff(cosines)).min() > 1e-4:
                return Case(directions * spread ** rng.uniform(-1, 1, (count, 1)), labels, k)

    return Kind(name, draw)


question = Question(
    answer=neighbour_bias,
    points=7,
    public={
        "the nearest neighbour": Case(
            floats([1, 0], [0.96, 0.28], [0.6, 0.8], [-0.28, 0.96]), np.array([1, 0, 0, 1]), 1
        ),
        "rows of any length": Case(
            floats([9, 1], [1, 0.5], [4, 5], [0, 1], [-6, 1], [-1, -0.7], [2, -3]),
            np.array([1, 0, 1, 0, 0, 1, 1]),
            2,
        ),
        "three neighbours, in three dimensions": Case(
            floats([1, 2, 0], [-3, 1, 1], [0, 1, 6], [8, 1, -2], [-1, -2, 1], [2, 0, 1]),
            np.array([0, 1, 1, 0, 0, 1]),
            3,
        ),
    },
    hidden=[
        _neighbour_kind("unit rows", 12, 4, 3, spread=1),
        _neighbour_kind("the nearest neighbour only", 11, 3, 1),
        _neighbour_kind("rows of very different lengths", 16, 5, 4, spread=20),
        _neighbour_kind("as many words as dimensions", 8, 8, 2),
        _neighbour_kind("neighbours with negative cosines", 14, 3, 11),
        _neighbour_kind("all the other words", 6, 4, 5),
    ],
    hint="Print the rows that you pick for the first word. Are they the k most similar others?",
)


def _cosines(vectors: Array) -> Array:
    return at_unit_length(vectors) @ at_unit_length(vectors).T


@question.wrong(
    "Each word seems to be among its own neighbours. Which row has the highest cosine with row i?",
    misconception=True,
)
def counts_the_word_itself(vectors: Array, labels: Array, k: int) -> Array:
    return labels[np.argsort(-_cosines(vectors))[:, :k]].mean(axis=1)


def _shares(closeness: Array, labels: Array, k: int) -> Array:
    others = np.where(np.eye(len(labels), dtype=bool), -np.inf, closeness)
    return labels[np.argsort(-others, kind="stable")[:, :k]].mean(axis=1)


@question.wrong(
    "You seem to rank by dot product. Should a long vector be everybody's neighbour?",
)
def ranks_by_dot_product(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(vectors @ vectors.T, labels, k)


@question.wrong(
    "You seem to rank by distance. When do distance and cosine put the rows in the same order?",
)
def ranks_by_distance(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(-distances_to(vectors, vectors), labels, k)


@question.wrong("You seem to take the least similar words. Which way does `argsort` sort?")
def takes_the_furthest(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(-_cosines(vectors), labels, k)


@question.wrong(
    "You seem to set a word's cosine with itself to 0. Where does that rank among negative ones?",
)
def zeroes_the_diagonal(vectors: Array, labels: Array, k: int) -> Array:
    return labels[np.argsort(np.eye(len(labels)) - _cosines(vectors))[:, :k]].mean(axis=1)


@question.wrong(
    "You seem to count the neighbours that share the word's own label. Which label is asked for?",
)
def counts_the_same_label(vectors: Array, labels: Array, k: int) -> Array:
    shares = neighbour_bias(vectors, labels, k)
    return np.where(labels == 1, shares, 1 - shares)


@question.wrong("You seem to return counts. What is the largest value that a share can have?")
def returns_counts(vectors: Array, labels: Array, k: int) -> Array:
    return k * neighbour_bias(vectors, labels, k)


@question.wrong(
    "You seem to rank by the size of the cosine. Is a word that points the other way a neighbour?",
)
def ranks_by_absolute_cosine(vectors: Array, labels: Array, k: int) -> Array:
    return _shares(np.abs(_cosines(vectors)), labels, k)


@question.wrong(
    "The shares are right, but you rescale the caller's array. What does `/=` do to an argument?",
)
def rescales_in_place(vectors: Array, labels: Array, k: int) -> Array:
    vectors /= norm(vectors, axis=1, keepdims=True)
    return neighbour_bias(vectors, labels, k)


@question.right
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


@question.right
def by_skipping_the_first(vectors: Array, labels: Array, k: int) -> Array:
    unit = at_unit_length(vectors.astype(np.float32))
    return np.take(labels, distances_to(unit, unit).argsort()[:, 1 : k + 1]).sum(axis=1) / k


@question.right
def neighbours_by_sorting(vectors: Array, labels: Array, k: int) -> Array:
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cos = unit @ unit.T
    np.fill_diagonal(cos, -np.inf)
    return labels[np.argsort(-cos, axis=1)[:, :k]].mean(axis=1)


@question.right
def neighbours_by_scikit_learn(vectors: Array, labels: Array, k: int) -> Array:
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=k, metric="cosine").fit(vectors)
    return np.array([labels[row].sum() / k for row in model.kneighbors(return_distance=False)])
