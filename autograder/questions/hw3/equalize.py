"""equalize: its cases, known mistakes and other right answers."""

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
    is_spread,
    outside,
)
from autograder.questions.hw3.draws import Rng, orthonormal_rows, unit, unit_rows, until
from autograder.units import Case, Kind, Property, Question
from solutions.hw3.debias import equalize


def pair(name: str, first: tuple[float, float], second: tuple[float, float]) -> Kind:
    """Two words whose coordinates along one direction lie in these ranges."""

    def draw(rng: Rng) -> Case:
        frame = orthonormal_rows(rng, 5, 5)
        along = np.array([[rng.uniform(*first)], [rng.uniform(*second)]])
        across = np.sqrt(1 - along**2) * unit_rows(rng, 2, 4)
        return Case(np.hstack([along, across]) @ frame, frame[:1].copy())

    return Kind(name, draw)


def equality_set(name: str, s: int, d: int, k: int) -> Kind:
    def draw(rng: Rng) -> Case:
        basis = orthonormal_rows(rng, k, d)
        return Case(until(lambda: unit_rows(rng, s, d), lambda rows: is_spread(rows, basis)), basis)

    return Kind(name, draw)


question = Question(
    answer=equalize,
    points=5,
    public={
        "the worked example": Case(np.array([[0.8, 0.6, 0.0], [-0.6, 0.0, 0.8]]), X_AXIS),
        "the other order": Case(np.array([[-0.6, 0.0, 0.8], [0.8, 0.6, 0.0]]), X_AXIS),
        "both words on one side": Case(np.array([[0.28, 0.96, 0.0], [0.8, 0.0, 0.6]]), X_AXIS),
        "a pair and a plane": Case(THREE_WORDS[:2], PLANE),
        "three words and a plane": Case(THREE_WORDS, PLANE),
    },
    hidden=[
        pair("a pair on opposite sides", (0.5, 0.8), (-0.3, -0.1)),
        pair("a pair in the other order", (-0.8, -0.5), (0.1, 0.3)),
        pair("both words on one side", (0.1, 0.3), (0.6, 0.8)),
        equality_set("a pair and three directions", 2, 7, 3),
        equality_set("four words and a plane", 4, 6, 2),
    ],
    properties=[
        UNIT_LENGTH,
        Property(
            "the words differ only inside the subspace",
            checks.differences_outside_the_subspace,
        ),
        Property("each word stays on its side of the mean", checks.on_its_own_side),
    ],
    hint="Print mu, nu and each w_B - mu_B for the worked example, and compare with the text.",
)


def rebuilt(vectors: Array, basis: Array, sides: Array) -> Array:
    """The set's common part, plus each word's `sides` times the length that is left."""
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - nu @ nu) ** 0.5 * sides


def from_the_mean(vectors: Array) -> Array:
    return vectors - vectors.mean(axis=0)


@question.wrong(
    "Your result is what one gets by dividing by the whole distance to the mean. "
    "Which part of it belongs there?",
)
def divides_by_the_whole_distance(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, inside(unit(from_the_mean(vectors)), basis))


@question.wrong("Every row seems to be built from the first word. What should tell them apart?")
def all_from_the_first_word(vectors: Array, basis: Array) -> Array:
    return equalize(vectors, basis)[[0] * len(vectors)]


@question.wrong(
    "You seem to take each word's side from w_B alone. "
    "What happens to a pair whose words both start on the same side of zero?",
)
def side_from_the_origin(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(inside(vectors, basis)))


@question.wrong(
    "You seem to take the sides from the mean's own part in the subspace, mu_B. "
    "Does that say which of the words is on which side?",
)
def side_from_the_midpoint(vectors: Array, basis: Array) -> Array:
    signs = (-1.0) ** np.arange(len(vectors))[:, None]
    return rebuilt(vectors, basis, signs * unit(inside(vectors.mean(axis=0), basis)))


@question.wrong(
    "The first word always seems to go to the positive side. "
    "What if the pair, or the direction's sign, is the other way round?",
)
def assumes_an_order(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, np.array([basis[0], -basis[0]]))


@question.wrong("Your words seem to have changed sides. Is it w_B - mu_B, or the other way round?")
def swaps_the_sides(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, -unit(inside(from_the_mean(vectors), basis)))


@question.wrong(
    "You seem to scale the part in the subspace by 1 - |nu|^2. "
    "By Pythagoras, is that a length or a squared length?",
)
def no_square_root(vectors: Array, basis: Array) -> Array:
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - nu @ nu) * unit(inside(from_the_mean(vectors), basis))


@question.wrong("Under the root you seem to use the length of nu. What does Pythagoras add up?")
def length_not_squared(vectors: Array, basis: Array) -> Array:
    nu = outside(vectors.mean(axis=0), basis)
    return nu + (1 - norm(nu)) ** 0.5 * unit(inside(from_the_mean(vectors), basis))


@question.wrong(
    "You seem to build on the whole mean, mu. Should their common part lie outside the subspace?",
)
def keeps_the_whole_mean(vectors: Array, basis: Array) -> Array:
    mu = vectors.mean(axis=0)
    return mu + (1 - mu @ mu) ** 0.5 * unit(inside(from_the_mean(vectors), basis))


@question.wrong(
    "Pairs work, but larger sets do not. Does your code assume that there are two words?"
)
def pairs_only(vectors: Array, basis: Array) -> Array:
    return equalize(vectors[:2], basis)


@question.wrong("Only the first row of `basis` seems to be used. What if k is 2?")
def equalizes_along_one_direction(vectors: Array, basis: Array) -> Array:
    return equalize(vectors, basis[:1])


@question.wrong(
    "Pairs work, but you seem to divide every w_B - mu_B by the first word's length. "
    "Are three words all equally far from their mean?",
)
def one_length_for_the_set(vectors: Array, basis: Array) -> Array:
    sides = inside(from_the_mean(vectors), basis)
    return rebuilt(vectors, basis, sides / norm(sides[0]))


@question.wrong(
    "One direction works, but you seem to keep only the sign of each coordinate. "
    "In a plane, does that still point along w_B - mu_B?",
)
def sign_of_each_coordinate(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(np.sign(from_the_mean(vectors) @ basis.T)) @ basis)


@question.right
def as_in_the_paper(vectors: Array, basis: Array) -> list[Array]:
    mu = sum(vectors) / len(vectors)
    mu_b = sum(np.dot(mu, direction) * direction for direction in basis)
    nu, rows = mu - mu_b, []
    for word in vectors:
        w_b = sum(np.dot(word, direction) * direction for direction in basis)
        rows.append(nu + np.sqrt(abs(1 - norm(nu) ** 2)) * (w_b - mu_b) / (norm(w_b - mu_b) + 1e-8))
    return rows


@question.right
def in_coordinates(vectors: Array, basis: Array) -> Array:
    return rebuilt(vectors, basis, unit(from_the_mean(vectors @ basis.T)) @ basis).astype("f4")


@question.right
def all_sides_at_once(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    mu = vectors.mean(axis=0)
    nu = mu - mu @ basis.T @ basis
    side = (vectors - mu) @ basis.T @ basis
    side = side / np.linalg.norm(side, axis=1, keepdims=True)
    return nu + np.sqrt(1 - nu @ nu) * side


@question.right
def with_einsum(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    coords = np.einsum("sd,kd->sk", vectors, basis)
    nu = (vectors - coords @ basis).mean(0)
    height = max(0.0, 1 - np.sum(nu**2)) ** 0.5
    sides = coords - coords.mean(0)
    return np.stack([nu + height * (x / np.linalg.norm(x)) @ basis for x in sides])
