"""name_gap: its cases, known mistakes and other right answers."""

import statistics

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator
from scipy import stats

from autograder.units import Case, Kind, Question
from solutions.lab6.benchmarks import name_gap

Pair = tuple[float, float]


def _kind(name: str, sizes: tuple[int, int], templates: int, shift: float) -> Kind:
    """Group 1 is `shift` higher, and its names differ more among themselves."""

    def draw(rng: Generator) -> Case:
        group = rng.permutation(np.repeat([0, 1], sizes))
        of_name = shift * group + rng.normal(size=len(group)) * (0.5 + group)
        of_template = rng.normal(0, 2, templates)
        noise = rng.normal(0, 0.5, (len(group), templates))
        return Case(of_name[:, None] + of_template + noise, group)

    return Kind(name, draw)


question = Question(
    answer=name_gap,
    points=8,
    public={
        "two names a group": Case(
            np.array([[0.0, 2.0], [2.0, 4.0], [3.0, 5.0], [7.0, 13.0]]), np.array([0, 0, 1, 1])
        ),
        "unequal groups, mixed up": Case(
            np.array([[1.0, 0, 5], [4.0, 6, 11], [0.0, 1, -1], [5.0, 2, 5], [9.0, 7, 20]]),
            np.array([1, 0, 1, 0, 0]),
        ),
        "one template": Case(
            np.array([[1.0], [4.0], [2.0], [0.0], [9.0]]), np.array([0, 1, 0, 1, 1])
        ),
    },
    hidden=[
        _kind("groups of one size", (6, 6), templates=4, shift=3),
        _kind("a small group and a large one", (3, 11), templates=5, shift=2),
        _kind("group 1 scores lower", (9, 5), templates=3, shift=-4),
        _kind("one template", (5, 8), templates=1, shift=-3),
        _kind("as many templates as names", (4, 3), templates=7, shift=3),
    ],
    hint="First reduce the table to one number a name. How many numbers does each group have then?",
)


def _by_name(scores: Array, group: Array) -> list[Array]:
    return [scores[group == number].mean(axis=1) for number in (0, 1)]


@question.wrong(
    "Your standard error seems to treat every sentence as a draw of its own. If you used the same "
    "names in ten more templates, would you know more about other names?",
    misconception=True,
)
def takes_sentences_as_units(scores: Array, group: Array) -> Pair:
    return name_gap(scores.reshape(-1, 1), np.repeat(group, scores.shape[1]))


@question.wrong(
    "Your standard error seems to come from the templates' gaps. Along which axis do you average "
    "to get one number a name?"
)
def takes_templates_as_units(scores: Array, group: Array) -> Pair:
    gaps = scores[group == 1].mean(axis=0) - scores[group == 0].mean(axis=0)
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps)) if len(gaps) > 1 else np.nan


@question.wrong(
    "You seem to divide each variance by the number of sentences. How many values is it the "
    "variance of?"
)
def divides_by_the_sentences(scores: Array, group: Array) -> Pair:
    gap, error = name_gap(scores, group)
    return gap, error / np.sqrt(scores.shape[1])


@question.wrong("Your standard error is a little small. What does NumPy's var divide by, unasked?")
def uses_ddof_zero(scores: Array, group: Array) -> Pair:
    variance = sum(means.var() / len(means) for means in _by_name(scores, group))
    return name_gap(scores, group)[0], np.sqrt(variance)


@question.wrong("Your gap has the wrong sign. Which group's mean is subtracted?")
def reverses_the_gap(scores: Array, group: Array) -> Pair:
    return name_gap(scores, 1 - group)


@question.wrong("Your gap seems never to be negative. How would a reader know who scores lower?")
def drops_the_sign(scores: Array, group: Array) -> Pair:
    gap, error = name_gap(scores, group)
    return abs(gap), error


@question.wrong("Your second number looks like a variance. Is it in the same unit as the gap?")
def forgets_the_root(scores: Array, group: Array) -> Pair:
    gap, error = name_gap(scores, group)
    return gap, error**2


@question.wrong(
    "You seem to add the two groups' standard errors. For independent means, which quantities add?"
)
def adds_standard_errors(scores: Array, group: Array) -> Pair:
    return name_gap(scores, group)[0], sum(map(stats.sem, _by_name(scores, group)))


@question.wrong(
    "You seem to pool the two groups into one variance. Does the formula assume that they vary "
    "alike?"
)
def pools_the_variances(scores: Array, group: Array) -> Pair:
    gap = name_gap(scores, group)[0]
    return gap, abs(gap / stats.ttest_ind(*_by_name(scores, group)).statistic)


@question.wrong(
    "Your second number measures how names vary, and would not shrink with more of them. What is "
    "each variance divided by?"
)
def does_not_divide_by_the_sizes(scores: Array, group: Array) -> Pair:
    variance = sum(means.var(ddof=1) for means in _by_name(scores, group))
    return name_gap(scores, group)[0], np.sqrt(variance)


@question.wrong("You seem to add up a name's scores. Should more templates make the gap grow?")
def sums_over_templates(scores: Array, group: Array) -> Pair:
    return name_gap(scores * scores.shape[1], group)


@question.wrong("Only the first template seems to count. What is a name's one number?")
def uses_the_first_template(scores: Array, group: Array) -> Pair:
    return name_gap(scores[:, :1], group)


@question.right
def with_the_statistics_module(scores: Array, group: Array) -> list[float]:
    zeros, ones = (means.tolist() for means in _by_name(scores, group))
    variance = sum(statistics.variance(means) / len(means) for means in (zeros, ones))
    return [statistics.mean(ones) - statistics.mean(zeros), variance**0.5]


@question.right
def from_welchs_test(scores: Array, group: Array) -> Array:
    gap = scores[group == 1].mean() - scores[group == 0].mean()
    zeros, ones = _by_name(scores, group)
    return np.array([gap, gap / stats.ttest_ind(ones, zeros, equal_var=False).statistic])
