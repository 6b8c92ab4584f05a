"""neutralize: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3 import checks
from autograder.questions.hw3.common.debiasing import (
    PLANE,
    THREE_WORDS,
    UNIT_LENGTH,
    X_AXIS,
    inside,
    is_partly_inside,
    outside,
)
from autograder.questions.hw3.draws import Rng, orthonormal_rows, unit, unit_rows, until
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.debias import neutralize


def words_to_neutralize(name: str, n: int, d: int, k: int, scale: float | None = None) -> Kind:
    def draw(rng: Rng) -> Case:
        basis = orthonormal_rows(rng, k, d)
        vectors = until(lambda: unit_rows(rng, n, d), lambda rows: is_partly_inside(rows, basis))
        return Case(vectors * (scale * rng.uniform(0.1, 2, (n, 1)) if scale else 1), basis)

    return Kind(name, draw)


question = Question(
    answer=neutralize,
    points=3,
    public={
        "the worked example": Case(np.array([[0.6, 0.8, 0.0]]), X_AXIS),
        "words of any length": Case(np.array([[1.0, 3.0, 4.0], [-2.0, 0.0, 1.0]]), X_AXIS),
        "a plane": Case(THREE_WORDS, PLANE),
    },
    hidden=[
        words_to_neutralize("one direction", 6, 4, 1),
        words_to_neutralize("words of any length", 5, 5, 2, scale=3.0),
        words_to_neutralize("one word and three directions", 1, 8, 3),
    ],
    properties=[
        Property("nothing is left in the subspace", checks.coordinates_in_the_subspace),
        UNIT_LENGTH,
    ],
    hint="`vectors @ basis.T` holds the (n, k) coordinates. How do they become (n, d) vectors?",
)


@question.wrong(
    "Your rows look projected but not rescaled. How long is each one now?", misconception=True
)
def not_renormalised(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis)


@question.wrong(
    "You seem to divide by each word's length from before the projection. Is it still that long?",
)
def normalises_first(vectors: Array, basis: Array) -> Array:
    return outside(unit(vectors), basis)


@question.wrong("You seem to divide by one norm for the whole matrix. Along which axis is a word?")
def one_norm_for_the_matrix(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis) / norm(outside(vectors, basis))


@question.wrong("You seem to keep the part inside the subspace. Which part should a word lose?")
def keeps_the_bias(vectors: Array, basis: Array) -> Array:
    return unit(inside(vectors, basis))


@question.wrong("Only the first row of `basis` seems to be removed. What if k is 2?")
def removes_one_direction(vectors: Array, basis: Array) -> Array:
    return neutralize(vectors, basis[:1])


@question.wrong(
    "Your values are right, but the caller's vectors are overwritten. What do `-=` and `/=` do?",
)
def overwrites_the_vectors(vectors: Array, basis: Array) -> Array:
    vectors[:] = neutralize(vectors, basis)
    return vectors


@question.wrong(
    "Unit rows work, but you seem to work out the length that is left as if every row began "
    "at length 1. Does it?",
)
def assumes_unit_rows(vectors: Array, basis: Array) -> Array:
    return outside(vectors, basis) / np.sqrt(1 - norm(vectors @ basis.T, axis=1)[:, None] ** 2)


@question.right
def one_direction_at_a_time(vectors: Array, basis: Array) -> list[Array]:
    rows = []
    for word in vectors:
        for direction in basis:
            word = word - word.dot(direction) * direction
        rows.append(word / (norm(word) + 1e-8))
    return rows


@question.right
def with_a_projector(vectors: Array, basis: Array) -> Array:
    return unit(vectors @ (np.eye(basis.shape[1]) - basis.T @ basis)).astype(np.float32)


@question.right
def all_rows_at_once(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    rest = vectors - vectors @ basis.T @ basis
    return rest / np.linalg.norm(rest, axis=1, keepdims=True)


@question.right
def subtracts_each_direction(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    rows = []
    for w in vectors:
        for b in basis:
            w = w - np.dot(w, b) * b
        rows.append(w / (np.linalg.norm(w) + 1e-8))
    return np.array(rows)
