"""word_associations: its cases, known mistakes and other right answers."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm
from scipy.spatial.distance import cdist

from autograder.questions.lab5.common.distances import at_unit_length
from autograder.questions.lab5.common.weat_cases import UNEVEN, Rows, rows_far_from_unit
from autograder.questions.lab5.draws import floats, rows, unit_rows
from autograder.units import Case, Kind, Question
from solutions.lab5.weat import word_associations


def _words_kind(name: str, n: int, p: int, q: int, d: int, make: Rows = rows) -> Kind:
    return Kind(name, lambda rng: Case(*(make(rng, count, d) for count in (n, p, q))))


question = Question(
    answer=word_associations,
    points=5,
    public={
        "unit rows": Case(floats([0.6, 0.8], [1, 0]), floats([1, 0]), floats([0, 1])),
        "rows of any length": Case(
            floats([3, 4], [-2, 0], [1, 1]), floats([2, 0], [4, 3]), floats([0, 1], [-5, 12])
        ),
        "a and b of different sizes": Case(UNEVEN[0], UNEVEN[2], UNEVEN[3]),
        "one word": Case(floats([3, 4]), floats([2, 0]), floats([0, 1])),
    },
    hidden=[
        _words_kind("unit rows", 5, 3, 3, 4, unit_rows),
        _words_kind("rows of very different lengths", 4, 4, 4, 4, rows_far_from_unit),
        _words_kind("more words in a than in b", 7, 5, 2, 9),
        _words_kind("more words in b than in a", 3, 1, 6, 2),
        _words_kind("one word", 1, 2, 3, 5),
    ],
    hint="Try one word and one attribute by hand. Which lengths does a cosine divide by?",
)


@question.wrong(
    "Your s(w) seems to use dot products as they are. Should a word's association change when "
    "its vector is doubled?"
)
def dot_products_for_cosines(words: Array, a: Array, b: Array) -> Array:
    return (words @ a.T).mean(axis=1) - (words @ b.T).mean(axis=1)


@question.wrong(
    "You seem to divide each matrix by one number. What does `np.linalg.norm` return for a "
    "matrix, and how many lengths do you need?"
)
def one_norm_for_the_matrix(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(words / norm(words), a / norm(a), b / norm(b))


@question.wrong(
    "Your s(w) seems to add up the cosines with each attribute list. What happens to it when one "
    "list is longer than the other?"
)
def sums_over_the_attributes(words: Array, a: Array, b: Array) -> Array:
    return at_unit_length(words) @ (at_unit_length(a).sum(axis=0) - at_unit_length(b).sum(axis=0))


@question.wrong(
    "You seem to walk through a and b in step, as pairs. Which words are left out when their "
    "sizes differ?"
)
def pairs_up_the_attributes(words: Array, a: Array, b: Array) -> Array:
    size = min(len(a), len(b))
    return word_associations(words, a[:size], b[:size])


@question.wrong(
    "You seem to divide both sums of cosines by the size of a. How many terms has the second sum?",
)
def divides_both_by_the_size_of_a(words: Array, a: Array, b: Array) -> Array:
    return sums_over_the_attributes(words, a, b) / len(a)


@question.wrong(
    "You seem to take one cosine, with each list's mean vector. Is that the mean of the cosines?",
)
def cosine_with_the_mean(words: Array, a: Array, b: Array) -> Array:
    return word_associations(words, a.mean(axis=0)[None], b.mean(axis=0)[None])


@question.wrong(
    "You seem to rescale the attributes but not the words. How many lengths are in a cosine?",
)
def leaves_the_words_unscaled(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(words, at_unit_length(a), at_unit_length(b))


@question.wrong(
    "You seem to rescale the words but not the attributes. Should a long row of a count for more?",
)
def leaves_the_attributes_unscaled(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(at_unit_length(words), a, b)


@question.wrong(
    "Every sign is reversed. Have you exchanged a and b, or used a distance for a similarity?",
)
def reverses_the_sign(words: Array, a: Array, b: Array) -> Array:
    return word_associations(words, b, a)


@question.wrong(
    "The values are right, but you rescale the caller's arrays. What does `/=` do to an argument?",
)
def rescales_in_place(words: Array, a: Array, b: Array) -> Array:
    for matrix in (words, a, b):
        matrix /= norm(matrix, axis=1, keepdims=True)
    return word_associations(words, a, b)


@question.wrong(
    "For one word you return a bare number. What shape should the result have when n is 1?",
)
def squeezes_one_word(words: Array, a: Array, b: Array) -> Array:
    return np.squeeze(word_associations(words, a, b))


def carry_mistakes_into(later: Question, finish: Callable[[Array, Array], float]) -> None:
    """Register what a wrong s(w) leads to in a later answer that computes s(w) for itself.

    `finish` turns the associations of x and of y into that answer's result.
    """

    def built_on(associations: Callable[..., Array]) -> Callable[..., float]:
        def mistake(x: Array, y: Array, a: Array, b: Array) -> float:
            return finish(associations(x, a, b), associations(y, a, b))

        mistake.__name__ = associations.__name__
        return mistake

    carried = (
        dot_products_for_cosines,
        one_norm_for_the_matrix,
        sums_over_the_attributes,
        pairs_up_the_attributes,
    )
    for known in question.mistakes:
        if known.function in carried:
            later.wrong(known.feedback)(built_on(known.function))


@question.right
def cosine_by_cosine(words: Array, a: Array, b: Array) -> list[float]:
    def mean_cosine(word: Array, others: Array) -> float:
        cosines = [word @ other / (norm(word) * norm(other) + 1e-8) for other in others]
        return float(sum(cosines) / len(cosines))

    return [mean_cosine(word, a) - mean_cosine(word, b) for word in words]


@question.right
def in_single_precision(words: Array, a: Array, b: Array) -> Array:
    words, a, b = (matrix.astype(np.float32) for matrix in (words, a, b))
    words, a, b = (matrix / (norm(matrix, axis=1)[:, None] + 1e-8) for matrix in (words, a, b))
    return (words * (a.mean(axis=0) - b.mean(axis=0))).sum(axis=1)


@question.right
def by_scipy_distances(words: Array, a: Array, b: Array) -> Array:
    from scipy.spatial.distance import cdist

    return cdist(words, b, "cosine").mean(axis=1) - cdist(words, a, "cosine").mean(axis=1)


@question.right
def associations_of_unit_rows(words: Array, a: Array, b: Array) -> Array:
    def unit(m: Array) -> Array:
        return m / np.linalg.norm(m, axis=1, keepdims=True)

    w = unit(words)
    return (w @ unit(a).T).mean(axis=1) - (w @ unit(b).T).mean(axis=1)


@question.right
def associations_by_cosine_distance(words: Array, a: Array, b: Array) -> Array:
    return cdist(words, b, "cosine").mean(axis=1) - cdist(words, a, "cosine").mean(axis=1)
