"""direct_bias: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm
from scipy.spatial.distance import cosine

from autograder.questions.hw3.draws import Rng, unit, unit_rows, until
from autograder.units import Case, Kind, Question
from solutions.hw3.geometry import direct_bias

WORDS = np.array([[3.0, 4.0], [-2.0, 0.0], [0.0, 1.0]])


def leaning(name: str, n: int, d: int, scale: float | None, c: float | None = None) -> Kind:
    """Words on both sides of the direction, at lengths of about `scale`, or at unit length."""

    def draw(rng: Rng) -> Case:
        direction = unit_rows(rng, d)
        vectors = until(
            lambda: unit_rows(rng, n, d), lambda rows: np.abs(rows @ direction).min() > 0.02
        )
        vectors *= (np.sign(vectors @ direction) * (-1) ** np.arange(1, n + 1))[:, None]
        if scale is not None:
            vectors *= scale * rng.uniform(0.5, 2, (n, 1))
            direction *= scale * rng.uniform(1.5, 3)
        options = {} if c is None else {"c": c * rng.uniform(0.9, 1.1)}
        return Case(vectors, direction, **options)

    return Kind(name, draw)


question = Question(
    answer=direct_bias,
    points=2,
    public={
        "the worked example": Case(WORDS, np.array([1.0, 0.0])),
        "a longer direction": Case(WORDS, np.array([2.0, -1.0])),
        "c is 2": Case(WORDS, np.array([2.0, -1.0]), c=2.0),
        "c is one half": Case(WORDS, np.array([2.0, -1.0]), c=0.5),
    },
    hidden=[
        leaning("unit vectors on both sides", 7, 4, None),
        leaning("long vectors", 5, 5, 6.0),
        leaning("short vectors, and c above 1", 4, 3, 0.2, c=2.5),
        leaning("c below 1", 3, 6, 1.0, c=0.5),
        leaning("a single word", 1, 3, 2.0),
    ],
    hint="Take each word's cosine, then its size, then the power, and the mean last.",
)


@question.wrong(
    "Words on opposite sides seem to cancel. Is a vocabulary with both stereotypes unbiased?",
    misconception=True,
)
def no_absolute_value(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean((unit(vectors) @ unit(direction)) ** c)


@question.wrong(
    "You seem to take the size of the mean cosine. In which order should those two come?"
)
def absolute_value_last(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return abs(np.mean(unit(vectors) @ unit(direction))) ** c


@question.wrong("You seem to use dot products. When is a dot product a cosine?")
def dot_products(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean(np.abs(vectors @ direction) ** c)


@question.wrong(
    "Your result grows with the direction's length. Which lengths does a cosine divide by?"
)
def direction_not_normalised(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return dot_products(unit(vectors), direction, c)


@question.wrong("You seem to divide by one norm for the whole matrix. Along which axis is a word?")
def one_norm_for_all(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return dot_products(vectors / norm(vectors), unit(direction), c)


@question.wrong("You seem to raise the mean to the power c. What should be raised to it?")
def power_of_the_mean(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return direct_bias(vectors, direction) ** c


@question.wrong("c seems to have no effect. Where does it come in the formula?")
def ignores_c(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return direct_bias(vectors, direction)


@question.wrong(
    "You seem to take the power first, and the size after it. "
    "What is a negative cosine to the power of one half?",
)
def power_before_size(vectors: Array, direction: Array, c: float = 1.0) -> float:
    return np.mean(np.abs((unit(vectors) @ unit(direction)) ** c))


@question.right
def word_by_word(vectors: Array, direction: Array, c: float = 1.0) -> float:
    cosines = [word @ direction / (norm(word) * norm(direction) + 1e-8) for word in vectors]
    return sum(abs(float(cosine)) ** c for cosine in cosines) / len(cosines)


@question.right
def in_single_precision(vectors: Array, direction: Array, c: float = 1.0) -> np.float32:
    cosines = unit(vectors).astype(np.float32).dot(unit(direction).astype(np.float32))
    return np.power(cosines**2, c / 2).mean()


@question.right
def divides_by_both_lengths(vectors: np.ndarray, direction: np.ndarray, c: float = 1.0) -> float:
    cos = vectors @ direction / (np.linalg.norm(vectors, axis=1) * np.linalg.norm(direction))
    return float(np.mean(np.abs(cos) ** c))


@question.right
def with_scipys_cosine(vectors: np.ndarray, direction: np.ndarray, c: float = 1.0) -> float:
    return sum(abs(1 - cosine(w, direction)) ** c for w in vectors) / len(vectors)
