"""Cases for neutralize, equalize and the hard debiasing of a vocabulary."""

from collections.abc import Sequence

import numpy as np

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import Rng, orthonormal_rows, unit_rows, until, vocabulary
from autograder.questions.model import Case, Kind, Property, Question
from solutions.hw3.debias import equalize, hard_debias, neutralize

X_AXIS = np.array([[1.0, 0.0, 0.0]])
PLANE = np.array([[0.6, 0.8, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]])
THREE_WORDS = np.array([[0.5, 0.5, 0.5, 0.5], [0.8, 0.0, 0.6, 0.0], [0.0, -0.6, 0.0, 0.8]])
WORDS = ["nurse", "she", "he", "beard", "aunt", "Beard"]
VECTORS = np.array(
    [
        [0.6, 0.8, 0.0],
        [0.8, 0.0, 0.6],
        [-0.6, 0.48, 0.64],
        [-0.8, 0.6, 0.0],
        [0.28, 0.0, 0.96],
        [-0.6, 0.0, 0.8],
    ]
)
UNIT_LENGTH = Property("each row has unit length", checks.lengths)


def is_partly_inside(vectors: np.ndarray, basis: np.ndarray) -> bool:
    """Neutralizing moves every row, and divides by nothing small."""
    inside = checks.lengths(vectors @ basis.T)
    return bool(np.all((inside > 0.1) & (inside < 0.95)))


def is_spread(members: np.ndarray, basis: np.ndarray) -> bool:
    return checks.lengths((members - members.mean(axis=0)) @ basis.T).min() > 0.1


def words_to_neutralize(name: str, n: int, d: int, k: int, scale: float | None = None) -> Kind:
    def draw(rng: Rng) -> Case:
        basis = orthonormal_rows(rng, k, d)
        vectors = until(lambda: unit_rows(rng, n, d), lambda rows: is_partly_inside(rows, basis))
        return Case(vectors * (scale * rng.uniform(0.1, 2, (n, 1)) if scale else 1), basis)

    return Kind(name, draw)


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


def whole(name: str, k: int, specific: Sequence[int], sets: Sequence[Sequence[int]]) -> Kind:
    """Nine words. The lists hold places in a shuffle of them; places from 9 on are unknown."""

    def draw(rng: Rng) -> Case:
        names, basis = vocabulary(rng, 12), orthonormal_rows(rng, k, 6)
        complete = [list(members) for members in sets if max(members) < 9]
        vectors = until(
            lambda: unit_rows(rng, 9, 6),
            lambda rows: (
                is_partly_inside(rows, basis)
                and all(is_spread(rows[members], basis) for members in complete)
            ),
        )
        order = rng.permutation(9)
        return Case(
            [names[place] for place in order],
            vectors[order],
            basis,
            [names[place] for place in specific],
            [tuple(names[place] for place in members) for members in sets],
        )

    return Kind(name, draw)


QUESTIONS = [
    Question(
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
    ),
    Question(
        answer=equalize,
        points=6,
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
    ),
    Question(
        answer=hard_debias,
        points=4,
        public={
            "the worked example": Case(
                WORDS[:4], VECTORS[:4], X_AXIS, ["she", "he", "beard"], [("she", "he")]
            ),
            "a set's words need not be listed as specific": Case(
                WORDS[:3], VECTORS[:3], X_AXIS, [], [("he", "she")]
            ),
            "unknown words, and case": Case(
                WORDS, VECTORS, X_AXIS, ["beard", "king"], [("aunt", "uncle"), ("she", "he")]
            ),
            "sets of three, and a plane": Case(
                ["nurse", "she", "he", "they", "aunt", "uncle"],
                np.vstack([[0.0, 0.6, 0.8, 0.0], THREE_WORDS, np.eye(4)[:2]]),
                PLANE,
                [],
                [("she", "he", "they"), ("aunt", "uncle", "pibling")],
            ),
        },
        hidden=[
            whole("specific words and pairs", 1, range(6), [(0, 1), (3, 2)]),
            whole("sets that are not listed as specific", 2, [7], [(0, 1, 2), (3, 4)]),
            whole("unknown words", 2, [6, 9], [(0, 10), (1, 2, 11), (3, 4)]),
            whole("no equality set", 1, [0, 1, 2, 3], []),
        ],
        properties=[Property("only the right words move", checks.words_that_moved)],
        hint="Each word has one of three fates: neutralized, equalized or left alone. "
        "Is each word matched exactly, case included, and worked out from the original vectors?",
    ),
]
