"""mcnemar_p_value: its cases, known mistakes and other right answers."""

import math

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from scipy import stats

from autograder.units import Case, Kind, Question, Tolerance
from solutions.lab6.benchmarks import mcnemar_p_value


def _results(only_first: int, only_second: int, both: int, neither: int) -> Array:
    """The two arrays, as the rows of one."""
    counts = [only_first, only_second, both, neither]
    return np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], counts, axis=1)


def _kind(name: str, size: int, only_first: range, only_second: range) -> Kind:
    def draw(rng: Generator) -> Case:
        b, c = int(rng.choice(only_first)), int(rng.choice(only_second))
        both = int(rng.integers(1, size - b - c))
        return Case(*rng.permutation(_results(b, c, both, size - b - c - both), axis=1))

    return Kind(name, draw, draws=3)


def _tie(rng: Generator) -> Case:
    each_way = int(rng.integers(2, 9))
    return Case(*rng.permutation(_results(each_way, each_way, 20 - 2 * each_way, 4), axis=1))


question = Question(
    answer=mcnemar_p_value,
    points=8,
    public={
        "four differ one way, one the other": Case(
            np.array([1, 1, 1, 1, 0, 1, 1, 0]), np.array([0, 0, 0, 0, 1, 1, 1, 0])
        ),
        "the second is better": Case(
            np.array([0, 0, 1, 0, 0, 0, 1, 0, 1, 0]), np.array([1, 1, 0, 1, 1, 1, 0, 1, 1, 1])
        ),
        "all differences go one way": Case(np.array([1, 1, 1, 0, 1]), np.array([0, 0, 1, 0, 0])),
        "as many differ each way": Case(np.array([1, 0, 1, 0, 1]), np.array([0, 1, 0, 1, 1])),
        "no item differs": Case(np.array([1, 0, 1]), np.array([1, 0, 1])),
        "70 items differ": Case(*_results(40, 30, 0, 0)),
        "1,100 items differ": Case(*_results(570, 530, 0, 0)),
    },
    hidden=[
        _kind("the first is better", 30, range(9, 15), range(2, 7)),
        _kind("the second is better", 40, range(3, 9), range(12, 20)),
        _kind("all differences go one way", 20, range(1), range(3, 10)),
        _kind("few of many items differ", 200, range(6, 12), range(1, 4)),
        _kind("about a hundred items differ", 150, range(55, 65), range(35, 45)),
        _kind("over a thousand items differ", 1300, range(520, 560), range(580, 620)),
        Kind("as many differ each way", _tie),
        _kind("no item differs", 12, range(1), range(1)),
    ],
    # A p-value may be far below the usual absolute tolerance.
    tolerance=Tolerance(relative=1e-4, absolute=1e-9),
    hint="Count the items that differ each way. Is your tail an exact binomial sum over those?",
)


def _counts(first: Array, second: Array) -> tuple[int, int]:
    return int(np.sum(first > second)), int(np.sum(first < second))


def _twice_the_tail(up_to: int, tosses: int) -> float:
    return min(1.0, 2 * stats.binom.cdf(up_to, tosses, 0.5))


@question.wrong("Your p-values look one-sided. Would a gap the other way be as surprising?")
def takes_one_tail(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return stats.binom.cdf(min(b, c), b + c, 0.5)


@question.wrong(
    "Your p-value can pass 1. When b equals c, which outcome do the two tails both hold?"
)
def is_not_capped(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return 2 * stats.binom.cdf(min(b, c), b + c, 0.5) if b + c else 1.0


@question.wrong(
    "Your p-value is 2 when no item differs, and can pass 1 in a tie. What is the most that it "
    "may be?"
)
def is_never_capped(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return 2 * stats.binom.cdf(min(b, c), b + c, 0.5)


@question.wrong(
    "Your tail seems to stop one short of the count that was seen. Does range(k) include k?"
)
def leaves_out_the_observed_count(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return _twice_the_tail(min(b, c) - 1, b + c) if b + c else 1.0


@question.wrong(
    "You seem to take the chance of exactly this count. What about the more extreme ones?"
)
def takes_one_term(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return min(1.0, 2 * stats.binom.pmf(b, b + c, 0.5))


@question.wrong(
    "You seem to toss a coin for every item. Does an item that both got right, or both got wrong, "
    "say which is better?"
)
def counts_the_agreements(first: Array, second: Array) -> float:
    return _twice_the_tail(min(_counts(first, second)), len(first))


_WHICH_TAIL = "Your tail seems to assume which of the two is better. Which count is the smaller?"


@question.wrong(_WHICH_TAIL)
def assumes_the_first_is_better(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return _twice_the_tail(c, b + c)


@question.wrong(_WHICH_TAIL)
def assumes_the_second_is_better(first: Array, second: Array) -> float:
    return assumes_the_first_is_better(second, first)


@question.wrong(
    "You seem to use the chi-squared approximation. Which distribution does the exact test use?",
    misconception=True,
)
def approximates_by_chi_squared(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return stats.chi2.sf((b - c) ** 2 / (b + c), 1) if b + c else 1.0


@question.wrong(
    "You seem to compare the two totals, as if the items were different ones. Where does your "
    "code look at the two results of one item?",
    misconception=True,
)
def ignores_the_pairing(first: Array, second: Array) -> float:
    return _twice_the_tail(min(first.sum(), second.sum()), first.sum() + second.sum())


@question.wrong(
    "With no item that differs you return 0, the strongest evidence there is. How much evidence "
    "of a difference do equal results give?"
)
def gives_zero_without_differences(first: Array, second: Array) -> float:
    return mcnemar_p_value(first, second) if (first != second).any() else 0.0


@question.wrong(
    "A number seems too large for a float when many items differ. Python's own integers have no "
    "limit: can you keep to those until one last division?"
)
def overflows_a_float(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return min(1.0, 2 * sum(math.comb(b + c, i) * 0.5 ** (b + c) for i in range(min(b, c) + 1)))


@question.wrong(
    "A power of 2 seems to overflow when many items differ. NumPy's integers stop at 2**63: what "
    "type do your counts have?"
)
def overflows_a_numpy_integer(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    ways = sum(math.comb(b + c, i) for i in range(min(b, c) + 1))
    return min(1.0, float(2 * ways / 2 ** np.int64(b + c)))


@question.right
def with_binomtest(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return stats.binomtest(b, b + c).pvalue if b + c else 1


@question.right
def by_the_upper_tail(first: Array, second: Array) -> float:
    b, c = _counts(first, second)
    return min(1, 2 * stats.binom.sf(max(b, c) - 1, b + c, 0.5))


@question.right
def toss_by_toss(first: Array, second: Array) -> float:
    chances = np.ones(1)
    for _ in np.flatnonzero(first != second):
        chances = np.convolve(chances, [0.5, 0.5])
    return min(1.0, 2 * chances[: min(_counts(first, second)) + 1].sum())


@question.right
def by_the_beta_distribution(first: Array, second: Array) -> float:
    fewer, more = sorted(_counts(first, second))
    return 1.0 if fewer == more else min(1.0, 2 * stats.beta.cdf(0.5, more, fewer + 1))
