"""mean_amplification: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.units import Case, Kind, Question
from solutions.lab6.amplification import mean_amplification


def _kind(name: str, sides: list[int], lowest: float, highest: float) -> Kind:
    """`sides` has -1 for a male majority, 1 for a female one, 0 for none. Moves go that way."""

    def draw(rng: Generator) -> Case:
        side = rng.permutation(sides)
        reference = 0.5 + side * rng.uniform(0.02, 0.25, len(side))
        moves = rng.uniform(lowest, highest, len(side))
        return Case(reference + np.where(side == 0, 1, side) * moves, reference)

    return Kind(name, draw)


question = Question(
    answer=mean_amplification,
    points=6,
    optional=True,
    public={
        "both majorities grow": Case(np.array([0.9, 0.0]), np.array([0.7, 0.1])),
        "both majorities shrink": Case(np.array([0.6, 0.4]), np.array([0.9, 0.3])),
        "one majority is overturned": Case(np.array([0.2, 0.1, 0.85]), np.array([0.6, 0.3, 0.8])),
        "an occupation with no majority": Case(
            np.array([0.9, 1.0, 0.3]), np.array([0.5, 0.8, 0.4])
        ),
    },
    hidden=[
        _kind("every majority grows", [-1, -1, -1, 1, 1], 0.05, 0.25),
        _kind("majorities shrink or are overturned", [-1, -1, 1, 1, 1, 1], -0.5, -0.26),
        _kind("some grow and some shrink", [-1] * 7 + [1] * 4, -0.4, 0.2),
        _kind("occupations with no majority", [-1, 0, 0, 1, 1], 0.05, 0.25),
    ],
    hint="Take a mostly male occupation. Does a lower share of women amplify its majority?",
)


@question.wrong(
    "You seem to measure the move towards women in every occupation. Which way is amplification "
    "where most workers are men?",
    misconception=True,
)
def ignores_the_majority(predicted: Array, reference: Array) -> float:
    return np.mean(predicted - reference)


@question.wrong("Every move seems to count as positive. Does a move towards one half amplify?")
def takes_absolute_moves(predicted: Array, reference: Array) -> float:
    return np.mean(np.abs(predicted - reference))


@question.wrong(
    "You seem to compare distances from one half. If the model overturns a majority, has it "
    "amplified it?"
)
def compares_distances_from_half(predicted: Array, reference: Array) -> float:
    return np.mean(np.abs(predicted - 0.5) - np.abs(reference - 0.5))


@question.wrong("You seem to take the majority from the predictions. Whose majority is amplified?")
def takes_the_predicted_majority(predicted: Array, reference: Array) -> float:
    return -mean_amplification(reference, predicted)


@question.wrong("Your sign is reversed. Should a majority that grows count as positive?")
def reverses_the_sign(predicted: Array, reference: Array) -> float:
    return -mean_amplification(predicted, reference)


@question.wrong("You seem to return a sum. Should more occupations make the number grow?")
def sums(predicted: Array, reference: Array) -> float:
    return mean_amplification(predicted, reference) * len(reference)


_NO_MAJORITY = "A reference of exactly 0.5 seems to count as a majority. What should it add?"


@question.wrong(_NO_MAJORITY)
def counts_half_as_male(predicted: Array, reference: Array) -> float:
    return np.mean(np.where(reference > 0.5, 1, -1) * (predicted - reference))


@question.wrong(_NO_MAJORITY)
def counts_half_as_female(predicted: Array, reference: Array) -> float:
    return counts_half_as_male(1 - predicted, 1 - reference)


@question.wrong(
    "An occupation with no majority seems to be left out. What does the mean divide by?"
)
def leaves_out_half(predicted: Array, reference: Array) -> float:
    return mean_amplification(predicted[reference != 0.5], reference[reference != 0.5])


@question.wrong("Moves towards one half seem to count as 0. Can a term of the sum be negative?")
def clips_at_zero(predicted: Array, reference: Array) -> float:
    return np.mean(np.maximum(0, np.sign(reference - 0.5) * (predicted - reference)))


@question.right
def side_by_side(predicted: Array, reference: Array) -> float:
    moves = predicted - reference
    return (moves[reference > 0.5].sum() - moves[reference < 0.5].sum()) / len(moves)


@question.right
def by_the_majoritys_share(predicted: Array, reference: Array) -> float:
    pairs = [(p, r) for p, r in zip(predicted, reference, strict=True) if r != 0.5]
    return sum((p if r > 0.5 else 1 - p) - max(r, 1 - r) for p, r in pairs) / len(reference)
