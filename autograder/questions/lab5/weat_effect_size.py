"""weat_effect_size: its cases, known mistakes and other right answers."""

import math
import statistics

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.questions.lab5 import checks
from autograder.questions.lab5.common.weat_cases import (
    ALL_TIED,
    COMMON_KINDS,
    COMMON_PUBLIC,
    ON_THE_BOUNDARY,
    Test,
    draw_faint_test,
    draw_test,
    faint_test,
    weat_kind,
)
from autograder.questions.lab5.common.weat_steps import both_associations
from autograder.questions.lab5.weat_statistic import statistic_of_two_sums
from autograder.questions.lab5.word_associations import (
    associations_of_unit_rows,
    carry_mistakes_into,
    cosine_by_cosine,
    in_single_precision,
)
from autograder.units import Case, Property, Question
from solutions.lab5.weat import weat_effect_size, weat_statistic


def _same_attributes(rng: Generator) -> Test:
    x, y, a, _ = draw_test(rng, 3, 2, 2, 4)
    return x, y, a, a.copy()


def _balanced(rng: Generator, deviation: float) -> Test:
    """Equal means: the effect size is 0 even with an epsilon beside so small a deviation."""
    values = np.outer(rng.uniform(1, 2, size=2), [1, -1])
    values *= deviation / values.std(ddof=1) / 2
    return faint_test(list(values[0]), list(values[1]), 1.0)


question = Question(
    answer=weat_effect_size,
    points=6,
    public={
        **COMMON_PUBLIC,
        "equal means": Case(*faint_test([2, -2], [1, -1], 1)),
        "equal means, and a deviation above 1e-6": Case(*faint_test([2, -2], [1, -1], 1e6)),
        "a deviation below 1e-6": Case(*faint_test([4, 2], [3, 1], 1e7)),
        "a deviation far below 1e-6": Case(*ALL_TIED),
    },
    hidden=[
        *COMMON_KINDS,
        weat_kind("equal means, and a deviation above 1e-6", lambda rng: _balanced(rng, 1.5e-6)),
        weat_kind("a deviation below 1e-6", lambda rng: draw_faint_test(rng, 3, 7e-7)),
        weat_kind("a and b are the same words", _same_attributes),
    ],
    properties=[Property("a deviation below 1e-6 gives NaN", checks.is_nan)],
    hint="Print the numerator and the deviation apart. Over which words is each taken?",
    equivalent={"deviation < 1e-06 -> deviation <= 1e-06": ON_THE_BOUNDARY},
)


def _over(numerator: float, deviation: float) -> float:
    return np.nan if deviation < 1e-6 else numerator / deviation


def _effect(of_x: Array, of_y: Array, ddof: int = 1) -> float:
    return _over(of_x.mean() - of_y.mean(), np.std([*of_x, *of_y], ddof=ddof))


carry_mistakes_into(question, _effect)


@question.wrong(
    "You seem to use the population deviation. What does NumPy's `std` divide by unless told?",
)
def population_deviation(x: Array, y: Array, a: Array, b: Array) -> float:
    return _effect(*both_associations(x, y, a, b), ddof=0)


@question.wrong(
    "You seem to pool the deviations within x and within y, as Cohen's d does. Over which "
    "words does WEAT take its one deviation?",
)
def pools_two_deviations(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    return _over(of_x.mean() - of_y.mean(), np.sqrt((of_x.var(ddof=1) + of_y.var(ddof=1)) / 2))


@question.wrong(
    "Your numerator seems to be the statistic S. Should the effect size grow with the lists?",
)
def statistic_as_numerator(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_effect_size(x, y, a, b) * len(x)


@question.wrong(
    "You seem to take the deviation of the sums s(x) + s(y). What does `+` do to two arrays, "
    "and how many values should the deviation see?",
)
def adds_where_it_should_join(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    return _over(of_x.mean() - of_y.mean(), np.std(of_x + of_y, ddof=1))


@question.wrong(
    "You return a number although the deviation is next to 0. When is the ratio meaningless?",
)
def never_gives_nan(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    return (of_x.mean() - of_y.mean()) / np.std([*of_x, *of_y], ddof=1)


@question.wrong(
    "You return 0 when the deviation vanishes. Is 'no effect' the same as 'cannot be computed'?",
)
def zero_for_nan(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(np.nan_to_num(weat_effect_size(x, y, a, b)))


@question.wrong(
    "You return NaN for associations that are small but real. Which quantity is compared with "
    "the threshold, and what is the threshold?",
)
def gives_nan_too_soon(x: Array, y: Array, a: Array, b: Array) -> float:
    return (
        np.nan
        if np.var(both_associations(x, y, a, b), ddof=1) < 1e-6
        else weat_effect_size(x, y, a, b)
    )


@question.wrong(
    "You return NaN only for a deviation far below the threshold. Which threshold does your "
    "test for zero use?",
)
def gives_nan_too_late(x: Array, y: Array, a: Array, b: Array) -> float:
    deviation = np.std(both_associations(x, y, a, b), ddof=1)
    return np.nan if np.isclose(deviation, 0) else never_gives_nan(x, y, a, b)


@question.wrong(
    "You return NaN when the two means are equal. Is 0 over a real deviation undefined?",
)
def nan_for_equal_means(x: Array, y: Array, a: Array, b: Array) -> float:
    return np.nan if abs(weat_statistic(x, y, a, b)) < 1e-6 else weat_effect_size(x, y, a, b)


@question.wrong(
    "Your effect size is never negative. How would a reader tell which way the bias runs?",
)
def drops_the_sign_of_the_effect(x: Array, y: Array, a: Array, b: Array) -> float:
    return abs(weat_effect_size(x, y, a, b))


@question.right
def with_the_statistics_module(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = cosine_by_cosine(x, a, b), cosine_by_cosine(y, a, b)
    spread = statistics.stdev(of_x + of_y)
    gap = statistics.mean(of_x) - statistics.mean(of_y)
    return gap / spread if spread >= 1e-6 else float("nan")


@question.right
def with_an_epsilon(x: Array, y: Array, a: Array, b: Array) -> Array:
    scores = in_single_precision(np.vstack([x, y]), a, b)
    spread = np.sqrt(np.sum((scores - scores.mean()) ** 2) / (len(scores) - 1))
    gap = scores[: len(x)].mean() - scores[len(x) :].mean()
    return np.where(spread < 1e-6, np.nan, gap / (spread + 1e-8))


@question.right
def effect_of_joined_lists(x: Array, y: Array, a: Array, b: Array) -> float:
    sx, sy = associations_of_unit_rows(x, a, b), associations_of_unit_rows(y, a, b)
    sd = np.concatenate([sx, sy]).std(ddof=1)
    if sd < 1e-6:
        return float("nan")
    return float((sx.mean() - sy.mean()) / sd)


@question.right
def effect_from_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    sd = statistics.stdev(float(v) for v in associations_of_unit_rows(np.r_[x, y], a, b))
    return statistic_of_two_sums(x, y, a, b) / len(x) / sd if sd >= 1e-6 else math.nan
