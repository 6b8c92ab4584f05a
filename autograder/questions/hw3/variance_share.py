"""variance_share: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array

from autograder.questions.hw3.common.geometry import (
    ALONG_THE_AXES,
    THREE_PAIRS,
    X_AXIS,
    all_words,
    axes,
    differences,
    word_pairs,
)
from autograder.questions.hw3.draws import orthonormal_rows
from autograder.units import Case, Kind, Question
from solutions.hw3.geometry import variance_share


def share(name: str, m: int, d: int, k: int) -> Kind:
    return Kind(name, lambda rng: Case(word_pairs(rng, m, d), orthonormal_rows(rng, k, d)))


question = Question(
    answer=variance_share,
    points=3,
    optional=True,
    public={
        "the worked example": Case(ALONG_THE_AXES, X_AXIS),
        "a direction that is not the best": Case(THREE_PAIRS, np.array([[0.0, 0.6, 0.8]])),
        "a plane": Case(THREE_PAIRS, np.array([[0.6, 0.8, 0.0], [0.0, 0.0, 1.0]])),
    },
    hidden=[
        share("one direction", 6, 4, 1),
        share("a plane", 3, 7, 2),
        share("three directions", 8, 5, 3),
    ],
    hint="Both the top and the bottom of the fraction are sums of squares over all 2m words.",
)


@question.wrong("You seem to compare lengths, where variance needs something else of them. What?")
def share_of_length(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis) ** 0.5


@question.wrong(
    "You seem to give the share of the best subspace of that size. Which one were you handed?",
)
def ignores_the_basis(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, axes(differences(pairs))[: len(basis)])


@question.wrong("You seem to use the words as they are. Around what is the variance taken?")
def share_without_centring(pairs: Array, basis: Array) -> float:
    return np.sum((pairs @ basis.T) ** 2) / np.sum(pairs**2)


@question.wrong("You seem to centre all the words on one mean. Whose mean should each word lose?")
def share_around_one_mean(pairs: Array, basis: Array) -> float:
    return share_without_centring(pairs - all_words(pairs).mean(axis=0), basis)


@question.wrong("Only the first row of `basis` seems to count. What about the others?")
def first_direction_only(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis[:1])


@question.wrong(
    "You seem to average each pair's own share. Should the division come before or after the sums?",
)
def averages_the_pairs(pairs: Array, basis: Array) -> float:
    return float(np.mean([variance_share(pair[None], basis) for pair in pairs]))


@question.wrong(
    "One direction works, but you seem to add a word's k coordinates before squaring. "
    "How is a squared length made from coordinates?",
)
def sums_before_squaring(pairs: Array, basis: Array) -> float:
    return variance_share(pairs, basis.sum(axis=0, keepdims=True))


@question.right
def with_a_trace(pairs: Array, basis: Array) -> float:
    scatter = differences(pairs).T @ differences(pairs)
    return float(np.trace(basis @ scatter @ basis.T) / np.trace(scatter))


@question.right
def with_variances(pairs: Array, basis: Array) -> np.float32:
    rows = np.array([word - pair.mean(axis=0) for pair in pairs for word in pair])
    inside = sum(np.var(rows @ direction) for direction in basis)
    return np.float32(inside / (rows.var(axis=0).sum() + 1e-9))


@question.right
def ratio_of_sums_of_squares(pairs: np.ndarray, basis: np.ndarray) -> float:
    centred = (pairs - pairs.mean(axis=1, keepdims=True)).reshape(-1, pairs.shape[2])
    return float(((centred @ basis.T) ** 2).sum() / (centred**2).sum())


@question.right
def ratio_of_traces(pairs: np.ndarray, basis: np.ndarray) -> float:
    diffs = pairs[:, 0] - pairs[:, 1]
    scatter = diffs.T @ diffs
    return np.trace(basis @ scatter @ basis.T) / np.trace(scatter)


@question.right
def from_the_differences(pairs: Array, basis: Array) -> float:
    differences = pairs[:, 0] - pairs[:, 1]
    return float(np.linalg.norm(differences @ basis.T) / np.linalg.norm(differences)) ** 2
