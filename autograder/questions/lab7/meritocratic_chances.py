"""meritocratic_chances: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.further import meritocratic_chances


def _kind(name: str, intervals: list[tuple[int, int]]) -> Kind:
    """These intervals and three lower ones, shuffled, with their ends moved but kept in order."""

    def draw(rng: Generator) -> Case:
        ends = np.cumsum(rng.uniform(0.01, 0.04, 25))
        arms = rng.permutation([*intervals, (0, 2), (1, 3), (2, 4)])
        return Case(ends[arms[:, 0]], ends[arms[:, 1]])

    return Kind(name, draw)


question = Question(
    answer=meritocratic_chances,
    points=4,
    optional=True,
    public={
        "a clear winner": Case(np.array([0.1, 0.6]), np.array([0.4, 0.9])),
        "a chain of three": Case(np.array([0.7, 0.5, 0.4, 0.1]), np.array([0.9, 0.8, 0.6, 0.3])),
        "a chain out of order": Case(
            np.array([0.1, 0.25, 0.45, 0.7]), np.array([0.3, 0.5, 0.8, 0.9])
        ),
        "intervals that touch": Case(np.array([0.5, 0.25, 0.0]), np.array([0.75, 0.5, 0.125])),
    },
    hidden=[
        _kind("a long chain", [(20, 24), (17, 21), (14, 18), (11, 15), (8, 12)]).weighted(4),
        _kind("intervals that touch", [(18, 22), (14, 18), (10, 14)]),
        _kind("a wide interval holds narrow ones", [(9, 24), (19, 21), (13, 15), (6, 10)]),
    ],
    hint="Draw the intervals one under another. Where is the first gap below the top arm?",
)


def _evenly(chosen: Array) -> Array:
    return chosen / np.sum(chosen)


def _sweep(lower: Array, upper: Array, order: Array, slack: float = 0) -> Array:
    floor = lower[upper.argmax()]
    for arm in order:
        if upper[arm] >= floor + slack:
            floor = min(floor, lower[arm])
    return _evenly(upper >= floor + slack)


@question.wrong(
    "You seem to choose the top arm alone. Could an arm that overlaps it be the better one?",
    misconception=True,
)
def picks_the_top_arm(lower: Array, upper: Array) -> Array:
    return _evenly(upper == upper.max())


@question.wrong(
    "You seem to include only the arms that overlap the top one. What about the arms that overlap "
    "those?",
    misconception=True,
)
def follows_one_link(lower: Array, upper: Array) -> Array:
    return _evenly(upper >= lower[upper.argmax()])


@question.wrong(
    "Your chain seems to stop early when the arms are out of order. Can an arm that you passed "
    "over join later?"
)
def passes_over_the_arms_once(lower: Array, upper: Array) -> Array:
    return _sweep(lower, upper, np.arange(len(upper)))


@question.wrong("You seem to break the chain where two intervals only touch. Does touching count?")
def separates_touching_intervals(lower: Array, upper: Array) -> Array:
    return _sweep(lower, upper, np.argsort(-upper), slack=1e-9)


@question.wrong("You seem to mark the chained arms with 1. What must chances sum to?")
def does_not_normalise(lower: Array, upper: Array) -> Array:
    return np.ceil(meritocratic_chances(lower, upper))


@question.right
def from_the_top_down(lower: Array, upper: Array) -> Array:
    return _sweep(lower, upper, np.argsort(-upper))


@question.right
def by_paths_in_a_graph(lower: Array, upper: Array) -> Array:
    overlap = (lower[:, None] <= upper) & (lower <= upper[:, None])
    return _evenly(np.linalg.matrix_power(overlap, len(upper))[upper.argmax()])
