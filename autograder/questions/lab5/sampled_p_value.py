"""sampled_p_value: its cases, known mistakes and other right answers."""

import random
from itertools import count

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.questions.lab5 import checks
from autograder.questions.lab5.checks import RESEEDED_SAMPLES
from autograder.questions.lab5.common.weat_cases import (
    ALL_TIED,
    REVERSED,
    UNEVEN,
    Test,
    boundary_test,
    draw_faint_test,
    draw_test,
    faint_test,
    ranked_test,
)
from autograder.questions.lab5.common.weat_steps import (
    TIE,
    both_associations,
    gap_of_sums,
    split_statistics,
)
from autograder.questions.lab5.weat_statistic import statistic_of_two_sums
from autograder.questions.lab5.word_associations import (
    associations_of_unit_rows,
    by_scipy_distances,
    cosine_by_cosine,
)
from autograder.units import Case, Kind, Question
from solutions.lab5.weat import sampled_p_value, weat_p_value


def _dealt(rng: Generator, places: list[int]) -> Test:
    return ranked_test(draw_test(rng, len(places), 2, 3, 5), places)


def _band(test: Test, samples: int, seed: int) -> Case:
    """Five standard deviations, and one more hit for the binomial's skew."""
    exact = float(weat_p_value(*test))
    centre = (exact * samples + 1) / (samples + 1)
    radius = 5 * np.sqrt(exact * (1 - exact) / samples) + 1 / samples
    return Case(*test, samples, seed).within(round(centre, 4), round(radius, 4))


def _sampled(rng: Generator, test: Test, samples: int) -> Case:
    return _band(test, samples, int(rng.integers(10_000)))


def _few_samples(test: Test, seed: int) -> Case:
    """One split in 3,432 is a hit, so four samples hold none, or at a stretch one: 1/5 or 2/5."""
    return Case(*test, 4, seed).within(0.3, 0.11)


def _reseeded(test: Test, seed: int) -> Case:
    """Judged by `checks.with_several_seeds` alone: so few samples can give any p-value."""
    return Case(*test, checks.RESEEDED_SAMPLES, seed).within(0.5, 0.5)


def _seven_a_side(rng: Generator) -> Test:
    values = list(np.linspace(2, -2, 14) + rng.uniform(0, 0.1, size=14))
    return faint_test(values[:7], values[7:], 1.0)


question = Question(
    answer=sampled_p_value,
    points=4,
    optional=True,
    call=checks.with_several_seeds,
    public={
        "three words a side": _band(UNEVEN, 1000, 0),
        "y is the one nearer to a": _band(REVERSED, 1000, 1),
        "one word a side": _band(faint_test([2], [1], 1), 1000, 2),
        "two words a side": _band(faint_test([4, 3], [2, 1], 5), 3000, 3),
        "each row of x is just above its row of y": _band(
            faint_test([9, 1, -7], [8, 0, -8], 9), 1000, 6
        ),
        "differences below 1e-9 are ties": Case(*ALL_TIED, 9, 4),
        "four samples, and hardly any split is a hit": _few_samples(
            faint_test([7, 6, 5, 4, 3, 2, 1], [-1, -2, -3, -4, -5, -6, -7], 5), 5
        ),
        "the seed decides the splits": _reseeded(faint_test([8, 1], [4, 2], 9), 20),
    },
    hidden=[
        Kind("four words a side", lambda rng: _sampled(rng, _dealt(rng, [0, 2, 3, 7]), 600)),
        Kind(
            "y is the one nearer to a",
            lambda rng: _sampled(rng, _dealt(rng, [1, 4, 5, 7]), 600),
        ),
        Kind("one word a side", lambda rng: _sampled(rng, _dealt(rng, [0]), 400)),
        Kind("two words a side", lambda rng: _sampled(rng, _dealt(rng, [0, 1]), 1500)),
        Kind(
            "differences below 1e-9 are ties",
            lambda rng: Case(*draw_faint_test(rng, 3, 4e-11), 30, int(rng.integers(10_000))),
        ),
        Kind(
            "four samples, and hardly any split is a hit",
            lambda rng: _few_samples(_seven_a_side(rng), int(rng.integers(10_000))),
            weight=4,
        ),
        Kind(
            "the seed decides the splits",
            lambda rng: _reseeded(_dealt(rng, [0]), int(rng.integers(20, 10_000))),
            weight=4,
        ),
    ],
    hint="Try two things apart. Does the seed, and nothing else, decide the result? And do "
    "thousands of samples come close to your exact p-value?",
    equivalent=boundary_test("drawn_statistics"),
)


def _hits(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> int:
    statistics = split_statistics(*both_associations(x, y, a, b))
    return int(
        np.sum(np.random.default_rng(seed).choice(statistics, samples) >= statistics[0] - TIE)
    )


@question.wrong(
    "You seem to return the plain share of hits, which can be 0. Which split is sure to be a hit?",
)
def leaves_out_the_ones(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return _hits(x, y, a, b, samples, seed) / samples


@question.wrong(
    "Your estimate can exceed 1. If the observed split counts as a hit, how many splits are there?",
)
def adds_one_to_the_hits_only(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    return (_hits(x, y, a, b, samples, seed) + 1) / samples


@question.wrong(
    "Your splits seem to be the same for every seed. What is your generator made from?",
)
def ignores_the_seed(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return (_hits(x, y, a, b, samples, 0) + 1) / (samples + 1)


_FRESH_SEEDS = count(10_000)


def _unseeded(x: Array, y: Array, a: Array, b: Array, samples: int) -> float:
    """Varies only in the case that tests seeding, so that every build records the same results."""
    seed = next(_FRESH_SEEDS) if samples == RESEEDED_SAMPLES else 0
    return (_hits(x, y, a, b, samples, seed) + 1) / (samples + 1)


@question.wrong(
    "Your splits seem to come from a generator that `seed` does not set. Which one draws them?",
)
def never_seeds(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return _unseeded(x, y, a, b, samples)


@question.wrong(
    "You seem to take a seed of 0 for no seed. What does `if seed` or `seed or ...` make of 0?",
)
def takes_zero_for_no_seed(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    if not seed:
        return _unseeded(x, y, a, b, samples)
    return (_hits(x, y, a, b, samples, seed) + 1) / (samples + 1)


@question.wrong(
    "You seem to exchange each row of x only with the same row of y. Can the first rows of both "
    "ever land on one side?",
)
def samples_row_by_row(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    drawn = np.random.default_rng(seed).choice([1, -1], (samples, len(x))) @ (of_x - of_y)
    return (np.sum(drawn >= gap_of_sums(of_x, of_y) - TIE) + 1) / (samples + 1)


@question.wrong(
    "You seem to return the exact p-value. How long would that take for 25 words a side?",
    misconception=True,
)
def lists_every_split(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    return weat_p_value(x, y, a, b)


@question.wrong(
    "You seem to draw words with replacement. In a split, how often does each word appear?",
)
def draws_with_replacement(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    of_x, of_y = both_associations(x, y, a, b)
    drawn = np.random.default_rng(seed).choice([*of_x, *of_y], (2, samples, len(x))).sum(axis=2)
    return (np.sum(drawn[0] - drawn[1] >= gap_of_sums(of_x, of_y) - TIE) + 1) / (samples + 1)


@question.wrong(
    "You seem to miss the splits that tie with the observed one. Is a tie a hit?",
)
def misses_the_ties(x: Array, y: Array, a: Array, b: Array, samples: int, seed: int) -> float:
    # The splits that are strictly higher are those that are no hit for the opposite test.
    return (samples - _hits(y, x, a, b, samples, seed) + 1) / (samples + 1)


@question.wrong(
    "You seem to count the lower tail. Should a strong association give many hits or few?",
)
def samples_the_lower_tail(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    return (_hits(y, x, a, b, samples, seed) + 1) / (samples + 1)


@question.right
def with_the_random_module(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    generator, scores = random.Random(seed), cosine_by_cosine(np.vstack([x, y]), a, b)
    observed = sum(scores[: len(x)])
    hits = sum(sum(generator.sample(scores, len(x))) >= observed - 5e-10 for _ in range(samples))
    return (1 + hits) / (1 + samples)


@question.right
def with_the_legacy_generator(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    scores = by_scipy_distances(np.vstack([x, y]), a, b)
    sides = np.repeat([1, -1], len(x))
    orders = np.random.RandomState(seed).rand(samples, len(scores)).argsort(axis=1)
    values = np.append(scores[orders] @ sides, scores @ sides)
    return float(np.mean(values >= values[-1] - 1e-9))


@question.right
def sampled_by_permutation(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    rng = np.random.default_rng(seed)
    s = associations_of_unit_rows(np.vstack([x, y]), a, b)
    n = len(x)
    observed = s[:n].sum() - s[n:].sum()
    hits = 0
    for _ in range(samples):
        t = rng.permutation(s)
        hits += int(t[:n].sum() - t[n:].sum() >= observed - 1e-9)
    return (hits + 1) / (samples + 1)


@question.right
def sampled_by_the_standard_library(
    x: Array, y: Array, a: Array, b: Array, samples: int, seed: int
) -> float:
    rng = random.Random(seed)
    s = [*associations_of_unit_rows(x, a, b), *associations_of_unit_rows(y, a, b)]
    bar = statistic_of_two_sums(x, y, a, b) - 1e-9
    draws = [2 * sum(rng.sample(s, len(x))) - sum(s) for _ in range(samples)]
    return (1 + sum(1 for value in draws if value >= bar)) / (1 + samples)
