"""weat_statistic: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.questions.lab5 import checks
from autograder.questions.lab5.common.weat_cases import (
    COMMON_KINDS,
    COMMON_PUBLIC,
    Test,
    faint_test,
    weat_kind,
)
from autograder.questions.lab5.common.weat_steps import both_associations, gap_of_sums
from autograder.questions.lab5.word_associations import (
    associations_of_unit_rows,
    carry_mistakes_into,
    cosine_by_cosine,
    in_single_precision,
)
from autograder.units import Case, Property, Question
from solutions.lab5.weat import weat_statistic


def _small_statistic(rng: Generator) -> Test:
    """S is between 3e-5 and 4.5e-5: twice the tolerance or so, and 0 to four decimals."""
    of_y = rng.uniform(1, 2, size=2)
    return faint_test(list(of_y + rng.uniform(0.75, 1.1, size=2)), list(of_y), 1e5)


question = Question(
    answer=weat_statistic,
    points=3,
    public={**COMMON_PUBLIC, "a very small statistic": Case(*faint_test([4, 2], [3, 1], 1e5))},
    hidden=[*COMMON_KINDS, weat_kind("a very small statistic", _small_statistic)],
    properties=[Property("the sign is right", checks.signs)],
    hint="Print s(w) for the rows of x and of y, and add them up by hand.",
)


carry_mistakes_into(question, gap_of_sums)


@question.wrong(
    "You seem to round S. What would that do to a p-value, which compares statistics to 1e-9?",
)
def rounds_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    return round(weat_statistic(x, y, a, b), 4)


@question.wrong(
    "You seem to average over the target words. Should S grow when the lists get longer?",
)
def averages_over_the_targets(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_statistic(x, y, a, b) / len(x)


@question.wrong(
    "You seem to add the two lists' sums. What should S be when x and y have equal associations?",
)
def adds_the_two_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(np.sum(both_associations(x, y, a, b)))


@question.wrong("Your S is never negative. What should it say when y is nearer to a?")
def drops_the_sign_of_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    return abs(weat_statistic(x, y, a, b))


@question.wrong("Your S has the opposite sign. Which list is subtracted from which?")
def subtracts_x_from_y(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_statistic(y, x, a, b)


@question.right
def from_python_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return sum(cosine_by_cosine(x, a, b)) - sum(cosine_by_cosine(y, a, b))


@question.right
def from_row_differences(x: Array, y: Array, a: Array, b: Array) -> np.floating:
    return np.sum(in_single_precision(x, a, b) - in_single_precision(y, a, b))


@question.right
def statistic_of_two_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(
        associations_of_unit_rows(x, a, b).sum() - associations_of_unit_rows(y, a, b).sum()
    )


@question.right
def statistic_row_by_row(x: Array, y: Array, a: Array, b: Array) -> float:
    total = 0.0
    for u, v in zip(x, y, strict=True):
        first, second = associations_of_unit_rows(np.array([u, v]), a, b)
        total += first - second
    return total
