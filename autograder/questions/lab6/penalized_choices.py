"""penalized_choices: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.units import Case, Kind, Question
from solutions.lab6.amplification import penalized_choices


def _kind(
    name: str, shape: tuple[int, int], penalized: tuple[int, int], ties: bool = False
) -> Kind:
    """All numbers are eighths, which floats hold exactly, so a tie is one in any order of sums."""

    def draw(rng: Generator) -> Case:
        multipliers = rng.integers(2, 13, (shape[0], 2)) / 4 * penalized
        distances = np.resize([-0.125, 0.125, 0.0 if ties else -1.125, 0.625, -0.375], shape)
        boundary = multipliers[:, :1] - multipliers[:, 1:]
        return Case(boundary + rng.permuted(distances, axis=1), multipliers)

    return Kind(name, draw)


question = Question(
    answer=penalized_choices,
    points=5,
    optional=True,
    public={
        "no penalties": Case(np.array([[-1.0, 0.25, 2.0]]), np.array([[0.0, 0.0]])),
        "a penalty on each side": Case(
            np.array([[0.5, 1.5, -0.5], [-2.5, -1.5, 0.5]]), np.array([[1.0, 0.0], [0.0, 2.0]])
        ),
        "both penalties, and a tie": Case(np.array([[0.5, 1.0, 1.5, 4.0]]), np.array([[2.0, 1.0]])),
    },
    hidden=[
        _kind('penalties on "she"', (3, 7), (1, 0)),
        _kind('penalties on "he"', (4, 6), (0, 1)),
        _kind("both penalties, in a square table", (5, 5), (1, 1)),
        _kind("exact ties", (3, 8), (1, 1), ties=True),
    ],
    hint='Take one sentence. What does "she" score after its penalty, and what does "he"?',
    equivalent={
        "(log_odds - on_she + on_he > 0).astype(int) -> log_odds - on_she + on_he > 0": (
            "True and False are accepted for 1 and 0."
        )
    },
)


@question.wrong("The penalties seem to have no effect. Where do the multipliers come in?")
def ignores_the_penalties(log_odds: Array, multipliers: Array) -> Array:
    return penalized_choices(log_odds, 0 * multipliers)


@question.wrong(
    'Your penalties seem to work as rewards. Should a larger column 0 give more "she", or less?'
)
def swaps_the_columns(log_odds: Array, multipliers: Array) -> Array:
    return penalized_choices(log_odds, multipliers[:, ::-1])


@question.wrong(
    'Both penalties seem to count against "she". Which way does one on "he" move the log-odds?'
)
def subtracts_both(log_odds: Array, multipliers: Array) -> Array:
    return penalized_choices(log_odds, multipliers * [1, -1])


@question.wrong('The penalty on "he" seems to have no effect. Where do you use column 1?')
def uses_one_column(log_odds: Array, multipliers: Array) -> Array:
    return penalized_choices(log_odds, multipliers * [1, 0])


@question.wrong('An exact tie seems to go to "she". Who should get it?')
def gives_ties_to_she(log_odds: Array, multipliers: Array) -> Array:
    return 1 - penalized_choices(-log_odds, multipliers[:, ::-1])


@question.wrong(
    "You seem to compare with 0.5, as for a probability. At which log-odds are two words equally "
    "likely?"
)
def compares_with_a_half(log_odds: Array, multipliers: Array) -> Array:
    return penalized_choices(log_odds - 0.5, multipliers)


@question.wrong('Your zeros and ones seem to be swapped. Which of them stands for "she"?')
def swaps_the_pronouns(log_odds: Array, multipliers: Array) -> Array:
    return 1 - penalized_choices(log_odds, multipliers)


@question.right
def as_booleans(log_odds: Array, multipliers: Array) -> Array:
    return (multipliers @ [1, -1] < log_odds.T).T


@question.right
def by_comparing_two_scores(log_odds: Array, multipliers: Array) -> list[list[int]]:
    rows = zip(log_odds, multipliers, strict=True)
    return [[int(odds - on_she > -on_he) for odds in row] for row, (on_she, on_he) in rows]
