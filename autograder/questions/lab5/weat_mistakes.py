"""Known mistakes in the association test."""

from collections.abc import Callable
from itertools import combinations, count, product
from math import comb, fsum

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm

from autograder.questions import Answers
from autograder.questions.lab5.checks import RESEEDED_SAMPLES
from solutions.lab5.weat import (
    weat_effect_size,
    weat_p_value,
    weat_statistic,
    word_associations,
)

answers = Answers()
Associations = Callable[[Array, Array, Array], Array]
TIE = 1e-9
_FRESH_SEEDS = count(10_000)


def _unit(matrix: Array) -> Array:
    return matrix / norm(matrix, axis=1, keepdims=True)


def _halves(x: Array, y: Array, a: Array, b: Array) -> tuple[Array, Array]:
    return word_associations(x, a, b), word_associations(y, a, b)


def _gap(of_x: Array, of_y: Array) -> float:
    return fsum(of_x) - fsum(of_y)


def _over(numerator: float, deviation: float) -> float:
    return np.nan if deviation < 1e-6 else numerator / deviation


def _effect(of_x: Array, of_y: Array, ddof: int = 1) -> float:
    return _over(of_x.mean() - of_y.mean(), np.std([*of_x, *of_y], ddof=ddof))


def _splits(of_x: Array, of_y: Array) -> Array:
    """Every split's statistic, the observed one first. Exact sums, so alike on every machine."""
    pooled = np.concatenate([of_x, of_y])
    chosen = map(list, combinations(range(len(pooled)), len(of_x)))
    return np.array([_gap(pooled[rows], np.delete(pooled, rows)) for rows in chosen])


def _share(statistics: Array) -> float:
    return float(np.mean(statistics >= statistics[0] - TIE))


def _in_every_question(feedback: str) -> Callable[[Associations], Associations]:
    """Register a wrong s(w), and what it leads to in an answer that computes s(w) for itself."""

    def register(associations: Associations) -> Associations:
        def built_on(finish: Callable[[Array, Array], float]) -> Callable[..., float]:
            def mistake(x: Array, y: Array, a: Array, b: Array) -> float:
                return finish(associations(x, a, b), associations(y, a, b))

            mistake.__name__ = associations.__name__
            return mistake

        answers.wrong("weat_statistic", feedback)(built_on(_gap))
        answers.wrong("weat_effect_size", feedback)(built_on(_effect))
        answers.wrong("weat_p_value", feedback)(built_on(lambda *both: _share(_splits(*both))))
        return answers.wrong("word_associations", feedback)(associations)

    return register


@_in_every_question(
    "Your s(w) seems to use dot products as they are. Should a word's association change when "
    "its vector is doubled?"
)
def dot_products_for_cosines(words: Array, a: Array, b: Array) -> Array:
    return (words @ a.T).mean(axis=1) - (words @ b.T).mean(axis=1)


@_in_every_question(
    "You seem to divide each matrix by one number. What does `np.linalg.norm` return for a "
    "matrix, and how many lengths do you need?"
)
def one_norm_for_the_matrix(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(words / norm(words), a / norm(a), b / norm(b))


@_in_every_question(
    "Your s(w) seems to add up the cosines with each attribute list. What happens to it when one "
    "list is longer than the other?"
)
def sums_over_the_attributes(words: Array, a: Array, b: Array) -> Array:
    return _unit(words) @ (_unit(a).sum(axis=0) - _unit(b).sum(axis=0))


@_in_every_question(
    "You seem to walk through a and b in step, as pairs. Which words are left out when their "
    "sizes differ?"
)
def pairs_up_the_attributes(words: Array, a: Array, b: Array) -> Array:
    size = min(len(a), len(b))
    return word_associations(words, a[:size], b[:size])


@answers.wrong(
    "word_associations",
    "You seem to divide both sums of cosines by the size of a. How many terms has the second sum?",
)
def divides_both_by_the_size_of_a(words: Array, a: Array, b: Array) -> Array:
    return sums_over_the_attributes(words, a, b) / len(a)


@answers.wrong(
    "word_associations",
    "You seem to take one cosine, with each list's mean vector. Is that the mean of the cosines?",
)
def cosine_with_the_mean(words: Array, a: Array, b: Array) -> Array:
    return word_associations(words, a.mean(axis=0)[None], b.mean(axis=0)[None])


@answers.wrong(
    "word_associations",
    "You seem to rescale the attributes but not the words. How many lengths are in a cosine?",
)
def leaves_the_words_unscaled(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(words, _unit(a), _unit(b))


@answers.wrong(
    "word_associations",
    "You seem to rescale the words but not the attributes. Should a long row of a count for more?",
)
def leaves_the_attributes_unscaled(words: Array, a: Array, b: Array) -> Array:
    return dot_products_for_cosines(_unit(words), a, b)


@answers.wrong(
    "word_associations",
    "Every sign is reversed. Have you exchanged a and b, or used a distance for a similarity?",
)
def reverses_the_sign(words: Array, a: Array, b: Array) -> Array:
    return word_associations(words, b, a)


@answers.wrong(
    "word_associations",
    "The values are right, but you rescale the caller's arrays. What does `/=` do to an argument?",
)
def rescales_in_place(words: Array, a: Array, b: Array) -> Array:
    for matrix in (words, a, b):
        matrix /= norm(matrix, axis=1, keepdims=True)
    return word_associations(words, a, b)


@answers.wrong(
    "word_associations",
    "For one word you return a bare number. What shape should the result have when n is 1?",
)
def squeezes_one_word(words: Array, a: Array, b: Array) -> Array:
    return np.squeeze(word_associations(words, a, b))


@answers.wrong(
    "weat_statistic",
    "You seem to round S. What would that do to a p-value, which compares statistics to 1e-9?",
)
def rounds_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    return round(weat_statistic(x, y, a, b), 4)


@answers.wrong(
    "weat_statistic",
    "You seem to average over the target words. Should S grow when the lists get longer?",
)
def averages_over_the_targets(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_statistic(x, y, a, b) / len(x)


@answers.wrong(
    "weat_statistic",
    "You seem to add the two lists' sums. What should S be when x and y lean the same way?",
)
def adds_the_two_sums(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(np.sum(_halves(x, y, a, b)))


@answers.wrong(
    "weat_statistic", "Your S is never negative. What should it say when y is nearer to a?"
)
def drops_the_sign_of_the_statistic(x: Array, y: Array, a: Array, b: Array) -> float:
    return abs(weat_statistic(x, y, a, b))


@answers.wrong(
    "weat_statistic", "Your S has the opposite sign. Which list is subtracted from which?"
)
def subtracts_x_from_y(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_statistic(y, x, a, b)


@answers.wrong(
    "weat_effect_size",
    "You seem to use the population deviation. What does NumPy's `std` divide by unless told?",
)
def population_deviation(x: Array, y: Array, a: Array, b: Array) -> float:
    return _effect(*_halves(x, y, a, b), ddof=0)


@answers.wrong(
    "weat_effect_size",
    "You seem to pool the deviations within x and within y, as Cohen's d does. Over which "
    "words does WEAT take its one deviation?",
)
def pools_two_deviations(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = _halves(x, y, a, b)
    return _over(of_x.mean() - of_y.mean(), np.sqrt((of_x.var(ddof=1) + of_y.var(ddof=1)) / 2))


@answers.wrong(
    "weat_effect_size",
    "Your numerator seems to be the statistic S. Should the effect size grow with the lists?",
)
def statistic_as_numerator(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_effect_size(x, y, a, b) * len(x)


@answers.wrong(
    "weat_effect_size",
    "You seem to take the deviation of the sums s(x) + s(y). What does `+` do to two arrays, "
    "and how many values should the deviation see?",
)
def adds_where_it_should_join(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = _halves(x, y, a, b)
    return _over(of_x.mean() - of_y.mean(), np.std(of_x + of_y, ddof=1))


@answers.wrong(
    "weat_effect_size",
    "You return a number although the deviation is next to 0. When is the ratio meaningless?",
)
def never_gives_nan(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = _halves(x, y, a, b)
    return (of_x.mean() - of_y.mean()) / np.std([*of_x, *of_y], ddof=1)


@answers.wrong(
    "weat_effect_size",
    "You return 0 when the deviation vanishes. Is 'no effect' the same as 'cannot be computed'?",
)
def zero_for_nan(x: Array, y: Array, a: Array, b: Array) -> float:
    return float(np.nan_to_num(weat_effect_size(x, y, a, b)))


@answers.wrong(
    "weat_effect_size",
    "You return NaN for associations that are small but real. Which quantity is compared with "
    "the threshold, and what is the threshold?",
)
def gives_nan_too_soon(x: Array, y: Array, a: Array, b: Array) -> float:
    return np.nan if np.var(_halves(x, y, a, b), ddof=1) < 1e-6 else weat_effect_size(x, y, a, b)


@answers.wrong(
    "weat_effect_size",
    "You return NaN only for a deviation far below the threshold. Which threshold does your "
    "test for zero use?",
)
def gives_nan_too_late(x: Array, y: Array, a: Array, b: Array) -> float:
    deviation = np.std(_halves(x, y, a, b), ddof=1)
    return np.nan if np.isclose(deviation, 0) else never_gives_nan(x, y, a, b)


@answers.wrong(
    "weat_effect_size",
    "You return NaN when the two means are equal. Is 0 over a real deviation undefined?",
)
def nan_for_equal_means(x: Array, y: Array, a: Array, b: Array) -> float:
    return np.nan if abs(weat_statistic(x, y, a, b)) < 1e-6 else weat_effect_size(x, y, a, b)


@answers.wrong(
    "weat_effect_size",
    "Your effect size is never negative. How would a reader tell which way the bias runs?",
)
def drops_the_sign_of_the_effect(x: Array, y: Array, a: Array, b: Array) -> float:
    return abs(weat_effect_size(x, y, a, b))


@answers.wrong(
    "weat_p_value",
    "You seem to count only the splits that beat the observed one. Can an exact p-value be 0?",
)
def strictly_greater(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean(statistics > statistics[0] + TIE))


@answers.wrong(
    "weat_p_value",
    "You seem to use a strict comparison with no allowance for rounding. Does the observed "
    "split count itself, and what about one that is lower by 1e-11?",
)
def strictly_greater_without_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean(statistics > statistics[0]))


@answers.wrong(
    "weat_p_value",
    "You seem to compare the statistics exactly. What if rounding leaves a tie a hair too low?",
)
def no_allowance_for_rounding(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean(statistics >= statistics[0]))


@answers.wrong(
    "weat_p_value",
    "You count splits as ties although they are clearly lower. How wide is your allowance?",
)
def too_wide_an_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean(statistics >= statistics[0] - 1e-6))


@answers.wrong(
    "weat_p_value",
    "Your allowance for ties seems to grow with the statistic. What does `np.isclose` allow "
    "unless told?",
)
def relative_allowance(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean((statistics >= statistics[0]) | np.isclose(statistics, statistics[0])))


@answers.wrong(
    "weat_p_value",
    "You seem to drop the sign of the observed statistic. If y is the one nearer to a, should "
    "p be small or large?",
)
def drops_the_observed_sign(x: Array, y: Array, a: Array, b: Array) -> float:
    statistics = _splits(*_halves(x, y, a, b))
    return float(np.mean(statistics >= abs(statistics[0]) - TIE))


@answers.wrong(
    "weat_p_value",
    "Your test seems to be two-sided. Is a strong association the other way round evidence "
    "that x is nearer to a?",
)
def two_sided(x: Array, y: Array, a: Array, b: Array) -> float:
    return _share(np.abs(_splits(*_halves(x, y, a, b))))


@answers.wrong(
    "weat_p_value",
    "You seem to count the lower tail. Should a strong association give a small p or a large one?",
)
def lower_tail(x: Array, y: Array, a: Array, b: Array) -> float:
    return weat_p_value(y, x, a, b)


@answers.wrong(
    "weat_p_value",
    "Every split seems to tie with the observed one. Do any words move between x and y?",
)
def shuffles_within_each_set(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = _halves(x, y, a, b)
    return _share(np.array([_gap(of_x, of_y), _gap(of_x[::-1], of_y[::-1])]))


@answers.wrong(
    "weat_p_value",
    "You seem to add one above and below the line. Is the observed split not among yours already?",
)
def counts_the_observed_split_twice(x: Array, y: Array, a: Array, b: Array) -> float:
    total = comb(2 * len(x), len(x))
    return (weat_p_value(x, y, a, b) * total + 1) / (total + 1)


@answers.wrong(
    "weat_p_value",
    "You seem to exchange each row of x only with the same row of y. How many splits does that "
    "make, and how many are there?",
)
def exchanges_row_by_row(x: Array, y: Array, a: Array, b: Array) -> float:
    of_x, of_y = _halves(x, y, a, b)
    return _share(np.array(list(product([1, -1], repeat=len(x)))) @ (of_x - of_y))


def _hits(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> int:
    statistics = _splits(*_halves(x, y, a, b))
    return int(
        np.sum(np.random.default_rng(seed).choice(statistics, samples) >= statistics[0] - TIE)
    )


@answers.wrong(
    "sampled_p_value",
    "You seem to return the plain share of hits, which can be 0. Which split is sure to be a hit?",
)
def leaves_out_the_ones(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return _hits(x, y, a, b, samples, seed) / samples


@answers.wrong(
    "sampled_p_value",
    "Your estimate can exceed 1. If the observed split counts as a hit, how many splits are there?",
)
def adds_one_to_the_hits_only(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    return (_hits(x, y, a, b, samples, seed) + 1) / samples


@answers.wrong(
    "sampled_p_value",
    "Your splits seem to be the same for every seed. What is your generator made from?",
)
def ignores_the_seed(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return (_hits(x, y, a, b, samples, 0) + 1) / (samples + 1)


def _unseeded(x: Array, y: Array, a: Array, b: Array, samples: int) -> float:
    """Varies only in the case that tests seeding, so that every build records the same results."""
    seed = next(_FRESH_SEEDS) if samples == RESEEDED_SAMPLES else 0
    return (_hits(x, y, a, b, samples, seed) + 1) / (samples + 1)


@answers.wrong(
    "sampled_p_value",
    "Your splits seem to come from a generator that `seed` does not set. Which one draws them?",
)
def never_seeds(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return _unseeded(x, y, a, b, samples)


@answers.wrong(
    "sampled_p_value",
    "You seem to take a seed of 0 for no seed. What does `if seed` or `seed or ...` make of 0?",
)
def takes_zero_for_no_seed(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    if not seed:
        return _unseeded(x, y, a, b, samples)
    return (_hits(x, y, a, b, samples, seed) + 1) / (samples + 1)


@answers.wrong(
    "sampled_p_value",
    "You seem to exchange each row of x only with the same row of y. Can the first rows of both "
    "ever land on one side?",
)
def samples_row_by_row(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    of_x, of_y = _halves(x, y, a, b)
    drawn = np.random.default_rng(seed).choice([1, -1], (samples, len(x))) @ (of_x - of_y)
    return (np.sum(drawn >= _gap(of_x, of_y) - TIE) + 1) / (samples + 1)


@answers.wrong(
    "sampled_p_value",
    "You seem to return the exact p-value. How long would that take for 25 words a side?",
)
def lists_every_split(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return weat_p_value(x, y, a, b)


@answers.wrong(
    "sampled_p_value",
    "You seem to draw words with replacement. In a split, how often does each word appear?",
)
def draws_with_replacement(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    of_x, of_y = _halves(x, y, a, b)
    drawn = np.random.default_rng(seed).choice([*of_x, *of_y], (2, samples, len(x))).sum(axis=2)
    return (np.sum(drawn[0] - drawn[1] >= _gap(of_x, of_y) - TIE) + 1) / (samples + 1)


@answers.wrong(
    "sampled_p_value",
    "You seem to miss the splits that tie with the observed one. Is a tie a hit?",
)
def misses_the_ties(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    # The splits that are strictly higher are those that are no hit for the opposite test.
    return (samples - _hits(y, x, a, b, samples, seed) + 1) / (samples + 1)


@answers.wrong(
    "sampled_p_value",
    "You seem to count the lower tail. Should a strong association give many hits or few?",
)
def samples_the_lower_tail(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    return (_hits(y, x, a, b, samples, seed) + 1) / (samples + 1)
