"""weat_p_value: its cases, known mistakes and other right answers."""

import math
from itertools import combinations, product
from math import comb

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.questions.lab5.common.weat_cases import (
    ALL_TIED,
    COMMON_KINDS,
    COMMON_PUBLIC,
    Test,
    boundary_test,
    draw_faint_test,
    draw_test,
    faint_test,
    weat_kind,
)
from autograder.questions.lab5.common.weat_steps import (
    TIE,
    both_associations,
    gap_of_sums,
    split_statistics,
)
from autograder.questions.lab5.weat_statistic import from_python_sums, statistic_of_two_sums
from autograder.questions.lab5.word_associations import (
    associations_of_unit_rows,
    by_scipy_distances,
    carry_mistakes_into,
    in_single_precision,
)
from autograder.units import Case, Question
from solutions.lab5.weat import weat_p_value


def _shared_word(rng: Generator) -> Test:
    # With two words a side, p can equal a public case's, which a table could replay. The shared
    # word's two rows are neighbours, so the tied sums add up in one order, also in float32.
    x, y, a, b = draw_test(rng, 3, 2, 3, 4)
    y[0] = x[-1]
    return x, y, a, b


def _all_tied(rng: Generator) -> Test:
    """Every split ties. The rows have random lengths, so that no two draws look alike."""
    x, y, a, b = draw_faint_test(rng, 3, 4e-11)
    return x * rng.uniform(1, 3, (3, 1)), y * rng.uniform(1, 3, (3, 1)), a, b


def _near_tie(rng: Generator) -> Test:
    """S is above 2, and one split is a few millionths lower."""
    large, small = rng.uniform(1, 2), rng.uniform(1e-6, 2e-6)
    return faint_test([large, 2 * small], [-large, small], 1.0)


question = Question(
    answer=weat_p_value,
    points=8,
    public={
        **COMMON_PUBLIC,
        "differences below 1e-9 are ties": Case(*ALL_TIED),
        "differences above 1e-9 are not": Case(*faint_test([8, 2], [4, 1], 1e8)),
        "a near tie with a large statistic": Case(*faint_test([1, 2e-6], [-1, 1e-6], 1)),
    },
    hidden=[
        *COMMON_KINDS,
        # One draw in six gives the first public case's result, so two would be too few.
        weat_kind("a word in both x and y", _shared_word, 5),
        weat_kind("differences below 1e-9 are ties", _all_tied),
        weat_kind("differences above 1e-9 are not", lambda rng: draw_faint_test(rng, 2, 1e-7)),
        weat_kind("a near tie with a large statistic", _near_tie),
    ],
    hint="Print the observed statistic and every split's, with their signs, for the case "
    "above. Which of them does the formula count, and which does your code?",
    equivalent=boundary_test("split_statistics"),
)


def _share(statistics: Array) -> float:
    return float(np.mean(statistics >= statistics[0] - TIE))


carry_mistakes_into(question, lambda of_x, of_y: _share(split_statistics(of_x, of_y)))


@question.wrong(
    "You seem to count only the splits that beat the observed one. Can an exact p-value be 0?",
)
def strictly_greater(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean(statistics > statistics[0] + TIE))


@question.wrong(
    "You seem to use a strict comparison with no allowance for rounding. Does the observed "
    "split count itself, and what about one that is lower by 1e-11?",
)
def strictly_greater_without_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean(statistics > statistics[0]))


@question.wrong(
    "You seem to compare the statistics exactly. What if rounding leaves a tie a hair too low?",
)
def no_allowance_for_rounding(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean(statistics >= statistics[0]))


@question.wrong(
    "You count splits as ties although they are clearly lower. How wide is your allowance?",
)
def too_wide_an_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean(statistics >= statistics[0] - 1e-6))


@question.wrong(
    "Your allowance for ties seems to grow with the statistic. What does `np.isclose` allow "
    "unless told?",
)
def relative_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean((statistics >= statistics[0]) | np.isclose(statistics, statistics[0])))


@question.wrong(
    "You seem to drop the sign of the observed statistic. If y is the one nearer to a, should "
    "p be small or large?",
)
def drops_the_observed_sign(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return float(np.mean(statistics >= abs(statistics[0]) - TIE))


@question.wrong(
    "Your test seems to be two-sided. Is a strong association the other way round evidence "
    "that x is nearer to a?",
)
def two_sided(x: Array, y: Array, a: Array, b: Array) -> float:
    return _share(np.abs(split_statistics(*both_associations(x, y, a, b))))


@question.wrong(
    "You seem to count the lower tail. Should a strong association give a small p or a large one?",
)
def lower_tail(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_p_value(y, x, a, b)


@question.wrong(
    "Every split seems to tie with the observed one. Do any words move between x and y?",
    misconception=True,
)
def shuffles_within_each_set(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    return _share(np.array([gap_of_sums(of_x, of_y), gap_of_sums(of_x[::-1], of_y[::-1])]))


@question.wrong(
    "You seem to add one above and below the line. Is the observed split not among yours already?",
)
def counts_the_observed_split_twice(x: Array, y: Array, a: Array, b: Array) -> float:
    total = comb(2 * len(x), len(x))
    return (weat_p_value(x, y, a, b) * total + 1) / (total + 1)


@question.wrong(
    "You seem to exchange each row of x only with the same row of y. How many splits does that "
    "make, and how many are there?",
)
def exchanges_row_by_row(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    return _share(np.array(list(product([1, -1], repeat=len(x)))) @ (of_x - of_y))


@question.right
def split_by_split(x: Array, y: Array, a: Array, b: Array) -> float:
    words, observed = np.vstack([x, y]), from_python_sums(x, y, a, b)
    hits = []
    for chosen in combinations(range(len(words)), len(x)):
        rest = [row for row in range(len(words)) if row not in chosen]
        value = from_python_sums(words[list(chosen)], words[rest], a, b)
        hits.append(value > observed or abs(value - observed) <= 1e-9)
    return sum(hits) / len(hits)


@question.right
def from_the_sums_over_x_alone(x: Array, y: Array, a: Array, b: Array) -> float:
    scores = in_single_precision(np.vstack([x, y]), a, b)
    sums = scores[list(combinations(range(len(scores)), len(x)))].sum(axis=1)
    return float(np.mean(sums - sums[0] >= -1e-9))


@question.right
def by_bit_masks(x: Array, y: Array, a: Array, b: Array) -> float:
    scores = by_scipy_distances(np.vstack([x, y]), a, b)
    bits = np.arange(2 ** len(scores))[:, None] >> np.arange(len(scores)) & 1
    values = (2 * bits[bits.sum(axis=1) == len(x)] - 1) @ scores
    return float(1 - np.mean(values < values[0] - 1e-9))


@question.right
def p_from_chosen_rows(x: Array, y: Array, a: Array, b: Array) -> float:
    s = associations_of_unit_rows(np.vstack([x, y]), a, b)
    n = len(x)
    observed = s[:n].sum() - s[n:].sum()
    stats = np.array([2 * s[list(c)].sum() - s.sum() for c in combinations(range(2 * n), n)])
    return float(np.mean(stats >= observed - 1e-9))


@question.right
def p_from_balanced_signs(x: Array, y: Array, a: Array, b: Array) -> float:
    s = list(associations_of_unit_rows(x, a, b)) + list(associations_of_unit_rows(y, a, b))
    bar = statistic_of_two_sums(x, y, a, b) - 1e-9
    hits = 0
    for signs in product((1, -1), repeat=len(s)):
        if sum(signs) == 0 and math.fsum(e * v for e, v in zip(signs, s, strict=True)) >= bar:
            hits += 1
    return hits / math.comb(len(s), len(x))


@question.right
def by_growing_subset_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    scores = by_scipy_distances(np.vstack([x, y]), a, b)
    sums_by_size = [np.zeros(1)] + [np.empty(0)] * len(x)
    for score in scores:
        for size in range(len(x), 0, -1):
            sums_by_size[size] = np.append(sums_by_size[size], sums_by_size[size - 1] + score)
    statistics = 2 * sums_by_size[-1] - scores.sum()
    return float(np.mean(statistics >= statistic_of_two_sums(x, y, a, b) - 1e-9))
