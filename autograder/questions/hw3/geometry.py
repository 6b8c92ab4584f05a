"""Cases for the bias subspace, and for direct and indirect bias."""

import numpy as np

from autograder.questions.hw3 import checks
from autograder.questions.hw3.draws import Rng, orthonormal_rows, unit, unit_rows, until
from autograder.questions.model import Case, Kind, Property, Question
from solutions.hw3.geometry import bias_subspace, direct_bias, indirect_bias, variance_share

# Two pairs share an axis, so that an answer that rescales the pairs meets no tie, and can be named.
ALONG_THE_AXES = np.array(
    [
        [[0.8, 0, 0.6], [-0.8, 0, 0.6]],
        [[0.6, 0, 0.8], [-0.6, 0, 0.8]],
        [[0, 0.6, 0.8], [0, -0.6, 0.8]],
    ]
)
THREE_PAIRS = np.array(
    [
        [[0.8, 0.6, 0.0], [-0.6, 0.8, 0.0]],
        [[0.6, 0.0, 0.8], [0.0, 0.28, 0.96]],
        [[0.0, -0.6, 0.8], [0.48, -0.64, 0.6]],
    ]
)
X_AXIS = np.array([[1.0, 0.0, 0.0]])
WORDS = np.array([[3.0, 4.0], [-2.0, 0.0], [0.0, 1.0]])


def word_pairs(rng: Rng, m: int, d: int) -> np.ndarray:
    """Pairs of unequal strength that share a direction, as real ones do."""
    offsets = rng.uniform(0.2, 1, (m, 1)) * (unit_rows(rng, d) + unit_rows(rng, m, d))
    centres = unit_rows(rng, d) + unit_rows(rng, m, d)
    return unit(np.stack([centres + offsets, centres - offsets], axis=1))


def subspace(name: str, m: int, d: int, mixed: bool = False, **options: int) -> Kind:
    k = options.get("k", 1)

    def is_clear(pairs: np.ndarray) -> bool:
        strengths = np.append(np.linalg.svd(pairs[:, 0] - pairs[:, 1], compute_uv=False), 0)
        return strengths[k - 1] - strengths[k] > 0.1 * strengths[0]

    def draw(rng: Rng) -> Case:
        pairs = until(lambda: word_pairs(rng, m, d), is_clear)
        if mixed:
            pairs[::2] = pairs[::2, ::-1].copy()
        return Case(pairs, **options)

    return Kind(name, draw)


def share(name: str, m: int, d: int, k: int) -> Kind:
    return Kind(name, lambda rng: Case(word_pairs(rng, m, d), orthonormal_rows(rng, k, d)))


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


QUESTIONS = [
    Question(
        answer=bias_subspace,
        points=5,
        public={
            "the worked example": Case(ALONG_THE_AXES),
            "pairs of unequal strength": Case(THREE_PAIRS),
            "two directions": Case(THREE_PAIRS, k=2),
        },
        hidden=[
            subspace("one direction, by default", 6, 5),
            subspace("pairs given in either order", 7, 4, mixed=True, k=1),
            subspace("two directions", 5, 8, k=2),
            subspace("three directions", 9, 6, k=3),
            subspace("a single pair", 1, 4),
        ],
        properties=[Property("the rows are orthonormal", checks.dot_products_of_the_rows)],
        view=checks.projector_onto_the_subspace,
        hint="After centring you should have 2m rows that sum to zero. Which factor of their SVD "
        "holds directions in the words' space, and as rows or as columns?",
    ),
    Question(
        answer=variance_share,
        points=3,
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
    ),
    Question(
        answer=direct_bias,
        points=3,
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
    ),
    Question(
        answer=indirect_bias,
        points=3,
        public={
            "the worked example": Case(
                np.array([0.6, 0.8, 0.0]), np.array([0.6, 0.0, 0.8]), X_AXIS[0]
            ),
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
    ),
]
