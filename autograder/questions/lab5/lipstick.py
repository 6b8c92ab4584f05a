"""The cases of the probe and the neighbour measure."""

import numpy as np
from numpy.random import Generator

from autograder.questions import Case, Kind, Question
from autograder.questions.lab5.draws import floats, rows, unit_rows
from solutions.lab5.lipstick import neighbour_bias, probe_accuracy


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


def _clear_guesses(vectors: np.ndarray, labels: np.ndarray, topics: np.ndarray) -> bool:
    for topic in np.unique(topics):
        classes = [vectors[(topics != topic) & (labels == label)] for label in (0, 1)]
        if min(map(len, classes)) < 2:
            return False
        near, far = (np.linalg.norm(vectors - found.mean(axis=0), axis=1) for found in classes)
        if np.abs(near - far)[topics == topic].min() < 1e-3:
            return False
    return True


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


QUESTIONS = [
    Question(
        answer=probe_accuracy,
        points=10,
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
    ),
    Question(
        answer=neighbour_bias,
        points=8,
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
    ),
]
