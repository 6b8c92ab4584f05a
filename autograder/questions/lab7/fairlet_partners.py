"""fairlet_partners: its cases, known mistakes and other right answers."""

from itertools import permutations

import numpy as np
from numpy.random import Generator
from scipy.optimize import linear_sum_assignment

from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.further import fairlet_partners


def _distances(first: Array, second: Array) -> Array:
    return np.linalg.norm(first[:, None] - second, axis=2)


def _greedy(distances: Array) -> Array:
    partners: list[int] = []
    for row in distances:
        partners.append(next(j for j in row.argsort() if j not in partners))
    return np.array(partners)


def _kind(name: str, rows: int, columns: int) -> Kind:
    """Points whose best pairing wins clearly, and is found by none of the shortcuts."""
    pairings = np.array(list(permutations(range(rows))))

    def draw(rng: Generator) -> Case:
        while True:
            first, second = rng.normal(size=(2, rows, columns))
            distances = _distances(first, second)
            totals = distances[np.arange(rows), pairings].sum(axis=1)
            best, runner_up = totals.argsort()[:2]
            squared = linear_sum_assignment(distances**2)[1]
            others = (squared, _greedy(distances), pairings[best].argsort())
            if totals[runner_up] - totals[best] > 0.01 and all(
                (other != pairings[best]).any() for other in others
            ):
                return Case(first, second)

    return Kind(name, draw)


question = Question(
    answer=fairlet_partners,
    points=4,
    optional=True,
    public={
        "one nearest point for two": Case(np.array([[3.0], [0.0]]), np.array([[2.0], [7.0]])),
        "three pairs": Case(np.array([[0.0], [5.0], [9.0]]), np.array([[8.0], [1.0], [4.0]])),
        "in the plane": Case(
            np.array([[0.0, 0.0], [4.0, 0.0]]), np.array([[0.0, 0.0], [-1.0, 4.0]])
        ),
    },
    hidden=[_kind("five pairs in the plane", 5, 2), _kind("three features", 6, 3)],
    hint="Make the table of all distances first. Which entries does a pairing add up?",
)


@question.wrong("You seem to give each row its nearest point. Can two rows share a partner?")
def takes_the_nearest(first: Array, second: Array) -> Array:
    return _distances(first, second).argmin(axis=1)


@question.wrong(
    "You seem to let each row in turn take the nearest free point. What can that leave for the "
    "last row?",
    misconception=True,
)
def pairs_greedily(first: Array, second: Array) -> Array:
    return _greedy(_distances(first, second))


@question.wrong("You seem to add up squared distances. Which sum should be least?")
def squares_the_distances(first: Array, second: Array) -> Array:
    return linear_sum_assignment(_distances(first, second) ** 2)[1]


@question.wrong("You seem to list the partners of the rows of `second`. Whose partner is entry i?")
def answers_for_the_second_group(first: Array, second: Array) -> Array:
    return fairlet_partners(second, first)


@question.right
def by_brute_force(first: Array, second: Array) -> Array:
    distances, rows = _distances(first, second), np.arange(len(first))
    return np.array(min(permutations(rows), key=lambda order: distances[rows, order].sum()))


@question.right
def from_the_other_side(first: Array, second: Array) -> Array:
    return linear_sum_assignment(_distances(second, first))[1].argsort()
