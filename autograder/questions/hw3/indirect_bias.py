"""indirect_bias: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3.common.geometry import X_AXIS
from autograder.questions.hw3.draws import unit_rows, until
from autograder.units import Case, Kind, Question
from solutions.hw3.geometry import indirect_bias


def two_words(name: str, d: int, similar: bool, same_side: bool) -> Kind:
    def suits(rows: np.ndarray) -> bool:
        w, v, direction = rows
        leans = rows[:2] @ direction
        return bool(
            (w @ v if similar else -w @ v) > 0.2
            and (leans.prod() > 0) == same_side
            and np.all((np.abs(leans) > 0.25) & (np.abs(leans) < 0.85))
        )

    return Kind(name, lambda rng: Case(*until(lambda: unit_rows(rng, 3, d), suits)), draws=3)


question = Question(
    answer=indirect_bias,
    points=3,
    optional=True,
    public={
        "the worked example": Case(np.array([0.6, 0.8, 0.0]), np.array([0.6, 0.0, 0.8]), X_AXIS[0]),
        "part of the similarity is left": Case(
            np.array([0.6, 0.8, 0.0]), np.array([0.48, 0.6, 0.64]), X_AXIS[0]
        ),
        "words on opposite sides": Case(
            np.array([0.8, 0.0, 0.6]), np.array([0.36, 0.8, 0.48]), np.array([0.0, -0.6, 0.8])
        ),
        "a negative similarity": Case(
            np.array([0.6, 0.8, 0.0]), np.array([-0.8, -0.36, 0.48]), X_AXIS[0]
        ),
    },
    hidden=[
        two_words("similar words on one side", 6, similar=True, same_side=True),
        two_words("similar words on opposite sides", 4, similar=True, same_side=False),
        two_words("a negative similarity", 5, similar=False, same_side=False),
    ],
    hint="Print w . v, what is left of each word, and the cosine of those two. Check each "
    "against the formula, sign included, and then what you divide by.",
)


def rest(word: Array, direction: Array) -> Array:
    return word - np.dot(word, direction) * direction


@question.wrong(
    "You seem to use the plain dot product of what is left of the two words. How long are those?",
    misconception=True,
)
def remainders_not_normalised(w: Array, v: Array, direction: Array) -> float:
    return 1 - rest(w, direction) @ rest(v, direction) / (w @ v)


@question.wrong("You seem to return the drop in similarity. A share of what is asked for?")
def not_a_share(w: Array, v: Array, direction: Array) -> float:
    return indirect_bias(w, v, direction) * (w @ v)


@question.wrong("You seem to return the share that is left. Which share is asked for?")
def share_that_is_left(w: Array, v: Array, direction: Array) -> float:
    return 1 - indirect_bias(w, v, direction)


@question.wrong(
    "Your result is never negative. What if taking the direction out makes two words more alike?",
)
def drops_the_sign(w: Array, v: Array, direction: Array) -> float:
    return abs(indirect_bias(w, v, direction))


@question.wrong(
    "Only the second similarity seems to be divided by w . v. Are some brackets missing?",
)
def missing_brackets(w: Array, v: Array, direction: Array) -> float:
    return w @ v - share_that_is_left(w, v, direction)


@question.wrong(
    "Your sign is wrong when the similarity is negative. Does the formula divide by its size?",
)
def divides_by_the_size(w: Array, v: Array, direction: Array) -> float:
    return not_a_share(w, v, direction) / abs(w @ v)


@question.wrong(
    "Your result is huge when the similarity is negative. "
    "What does a guard such as max(w . v, epsilon) do to a negative number?",
)
def clamps_the_similarity(w: Array, v: Array, direction: Array) -> float:
    return not_a_share(w, v, direction) / max(w @ v, 1e-8)


@question.wrong(
    "You seem to divide by the length of what is left of w twice. "
    "Whose lengths does a cosine divide by?",
)
def one_length_twice(w: Array, v: Array, direction: Array) -> float:
    first, second = rest(w, direction), rest(v, direction)
    return 1 - first @ second / (first @ first) / (w @ v)


@question.right
def from_three_dot_products(w: Array, v: Array, direction: Array) -> float:
    first, second, similarity = w @ direction, v @ direction, w @ v
    left = (similarity - first * second) / np.sqrt((1 - first**2) * (1 - second**2))
    return float(1 - left / similarity)


@question.right
def with_epsilons(w: Array, v: Array, direction: Array) -> np.float32:
    first, second = (rest(word, direction).astype(np.float32) for word in (w, v))
    left = np.dot(first, second) / (norm(first) * norm(second) + 1e-8)
    return np.float32((np.dot(w, v) - left) / (np.dot(w, v) + 1e-8))


@question.right
def from_the_two_remainders(w: np.ndarray, v: np.ndarray, direction: np.ndarray) -> float:
    wp = w - (w @ direction) * direction
    vp = v - (v @ direction) * direction
    cos = wp @ vp / (np.linalg.norm(wp) * np.linalg.norm(vp))
    return float((w @ v - cos) / (w @ v))


@question.right
def in_closed_form(w: np.ndarray, v: np.ndarray, direction: np.ndarray) -> float:
    p, q, s = np.dot(w, direction), np.dot(v, direction), np.dot(w, v)
    return 1 - (s - p * q) / np.sqrt((1 - p * p) * (1 - q * q)) / s
