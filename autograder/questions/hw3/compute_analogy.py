"""compute_analogy: its cases, known mistakes and other right answers."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions.hw3.common.analogies import (
    MARGIN,
    ROYAL_VECTORS,
    ROYALS,
    compass,
    has_clear_winner,
    target_scores,
    vectors_of,
)
from autograder.questions.hw3.draws import Rng, Words, unit, unit_rows, until, vocabulary
from autograder.units import Case, Kind, Question
from solutions.hw3.analogies import compute_analogy


def inputs_lead(vectors: np.ndarray) -> bool:
    scores = target_scores(vectors)
    return scores[:3].min() > scores[3:].max() + MARGIN


def all_others_point_away(vectors: np.ndarray) -> bool:
    """The best dot product is below -1. Its cosine is well above -1, a fair mask for cosines."""
    scores = target_scores(vectors)
    best = scores[3:].max()
    return -1.8 < best < -1.1 and best > -0.9 * np.linalg.norm([-1, 1, 1] @ vectors[:3])


def other_formulas_disagree(vectors: np.ndarray) -> bool:
    a, b, c = vectors[:3]
    others = vectors[3:]
    shifted = (1 + others @ vectors[:3].T) / 2
    rivals = [
        others @ (a - b + c),
        others @ (a + b - c),
        others @ (a + b + c),
        others @ (b + c),
        others @ (b - a),
        others @ b,
        others @ c,
        np.abs(others @ (b - a + c)),
        unit(others - c) @ (b - a),
        shifted[:, 1] * shifted[:, 2] / (shifted[:, 0] + 1e-3),
    ]
    return all(rival.argmax() != target_scores(vectors)[3:].argmax() for rival in rivals)


def only_the_stated_method_wins(vectors: np.ndarray) -> bool:
    """An input is nearest, so it must be excluded, and no other formula finds the same word."""
    return bool(target_scores(vectors).argmax() < 3) and other_formulas_disagree(vectors)


def analogy(
    name: str,
    n: int,
    suits: Callable[[np.ndarray], object],
    huddle: float = 0.0,
    answer_row: int = -1,
    **options: bool,
) -> Kind:
    """`huddle` pulls the three inputs together."""

    def draw_vectors(rng: Rng) -> np.ndarray:
        vectors = unit_rows(rng, n, 4)
        vectors[:3] = unit(vectors[:3] + huddle * unit_rows(rng, 4))
        return vectors

    def draw(rng: Rng) -> Case:
        first = 3 if options.get("exclude_inputs", True) else 0
        vectors = until(
            lambda: draw_vectors(rng),
            lambda rows: has_clear_winner(target_scores(rows)[first:]) and suits(rows),
        )
        winner = first + target_scores(vectors)[first:].argmax()
        order = until(lambda: rng.permutation(n), lambda drawn: drawn[answer_row] == winner)
        words = vocabulary(rng, n)
        return Case(*words[:3], [words[row] for row in order], vectors[order], **options)

    return Kind(name, draw, draws=3)


question = Question(
    answer=compute_analogy,
    points=3,
    public={
        "the worked example": Case("man", "king", "woman", ROYALS, ROYAL_VECTORS),
        "inputs allowed": Case("man", "king", "woman", ROYALS, ROYAL_VECTORS, exclude_inputs=False),
        "all three inputs are near": Case(
            "a", "b", "c", *compass(a=0, b=-10, c=25, far=100, near=60)
        ),
        "c is the nearest": Case("a", "b", "c", *compass(a=0, b=10, c=90, x=150, y=200)),
        "every other word points away": Case(
            "a", "b", "c", *compass(x=200, a=0, b=30, c=-20, y=130)
        ),
        "every other word points far away": Case(
            "a", "b", "c", *compass(x=170, a=180, b=30, c=-20, y=130)
        ),
        "many near words": Case(
            "a", "b", "c", *compass(a=0, b=50, c=100, u=75, v=110, w=128, x=165, y=300, z=20)
        ),
    },
    hidden=[
        analogy("many near words", 24, only_the_stated_method_wins).weighted(2),
        analogy("all three inputs are near", 9, inputs_lead, huddle=3, answer_row=0).weighted(2),
        analogy("every other word points away", 6, all_others_point_away, answer_row=3).weighted(2),
        analogy(
            "inputs allowed, and b is the nearest",
            8,
            lambda vectors: target_scores(vectors).argmax() == 1,
            exclude_inputs=False,
        ),
        analogy(
            "inputs allowed, and c is the nearest",
            7,
            lambda vectors: target_scores(vectors).argmax() == 2,
            exclude_inputs=False,
        ),
        analogy(
            "inputs allowed, but another word is nearer",
            10,
            lambda vectors: target_scores(vectors).argmax() > 2,
            exclude_inputs=False,
        ),
    ],
    hint="Score every word against b - a + c, rule out the inputs if asked, and return the "
    "best word itself.",
)


@question.wrong(
    "An input can come back although inputs are excluded. Is `exclude_inputs` ever read?",
    misconception=True,
)
def excludes_nothing(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(a, b, c, words, vectors, False)


@question.wrong("The inputs seem to be ruled out every time. What if `exclude_inputs` is false?")
def always_excludes(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(a, b, c, words, vectors)


def closeness(a: str, b: str, c: str, words: Words, vectors: Array) -> Array:
    return vectors @ ([-1, 1, 1] @ vectors_of(words, vectors, a, b, c))


def best(words: Words, scores: Array, barred: Iterable[str]) -> str:
    return words[np.where(np.isin(words, list(barred)), -np.inf, scores).argmax()]


@question.wrong("You seem to rule out c only. Which other words are often the nearest?")
def excludes_only_c(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return best(words, closeness(a, b, c, words, vectors), [c] * exclude_inputs)


@question.wrong("You seem to rule out b and c only. Can a be the nearest word that is left?")
def allows_a(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return best(words, closeness(a, b, c, words, vectors), [b, c] * exclude_inputs)


@question.wrong(
    "You seem to give the inputs a score of 0. What if every other word's cosine is negative?",
)
def zeroes_the_inputs(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    barred = np.isin(words, [a, b, c]) & exclude_inputs
    return best(words, np.where(barred, 0, closeness(a, b, c, words, vectors)), [])


@question.wrong("You seem to search near a - b + c. Which way does the step from a to b point?")
def reverses_the_offset(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    return compute_analogy(b, a, c, words, vectors, exclude_inputs)


@question.wrong(
    "You seem to compare the two offsets, b - a and word - c. "
    "Which single vector should each word be compared with?",
)
def cosine_of_offsets(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    first, second, third = vectors_of(words, vectors, a, b, c)
    scores = (vectors - third) @ (second - first) / (norm(vectors - third, axis=1) + 1e-12)
    return best(words, scores, [a, b, c] * exclude_inputs)


@question.wrong(
    "You seem to delete the inputs' rows, and then look the winner up in the full list of words. "
    "Do the places still match?",
)
def index_shifts(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    kept = ~(np.isin(words, [a, b, c]) & exclude_inputs)
    return words[closeness(a, b, c, words, vectors)[kept].argmax()]


@question.wrong(
    "You seem to give the inputs a score of -1. "
    "If b - a + c is longer than 1, how low can a dot product with it be?",
)
def minus_one_for_the_inputs(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    barred = np.isin(words, [a, b, c]) & exclude_inputs
    return best(words, np.where(barred, -1, closeness(a, b, c, words, vectors)), [])


@question.wrong(
    "You seem to look at the three nearest words only. What if those are the three inputs?"
)
def top_three_only(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    top = [words[row] for row in np.argsort(-closeness(a, b, c, words, vectors))[:3]]
    return next((word for word in top if not exclude_inputs or word not in (a, b, c)), top[0])


@question.right
def minus_one_among_cosines(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    cosines = vectors @ unit([-1, 1, 1] @ vectors_of(words, vectors, a, b, c))
    return best(words, np.where(np.isin(words, [a, b, c]) & exclude_inputs, -1, cosines), [])


@question.right
def down_the_ranking(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    ranked = np.array(words)[np.argsort(-closeness(a, b, c, words, vectors).astype(np.float32))]
    return next(word for word in ranked if not exclude_inputs or word not in (a, b, c))


@question.right
def by_distance(
    a: str, b: str, c: str, words: Words, vectors: Array, exclude_inputs: bool = True
) -> str:
    table = dict(zip(words, vectors, strict=True))
    target = unit(table[b] - table[a] + table[c])
    allowed = set(words) - ({a, b, c} if exclude_inputs else set())
    return min(allowed, key=lambda word: float(norm(table[word] - target)))


@question.right
def minus_infinity_for_the_inputs(
    a: str, b: str, c: str, words: list[str], vectors: np.ndarray, exclude_inputs: bool = True
) -> str:
    ia, ib, ic = words.index(a), words.index(b), words.index(c)
    scores = vectors @ (vectors[ib] - vectors[ia] + vectors[ic])
    if exclude_inputs:
        scores[[ia, ib, ic]] = -np.inf
    return words[int(scores.argmax())]


@question.right
def nearest_in_a_table(
    a: str, b: str, c: str, words: list[str], vectors: np.ndarray, exclude_inputs: bool = True
) -> str:
    table = dict(zip(words, vectors, strict=True))
    target = table[b] - table[a] + table[c]
    allowed = [w for w in words if not (exclude_inputs and w in (a, b, c))]
    return min(allowed, key=lambda w: np.linalg.norm(table[w] - target))
