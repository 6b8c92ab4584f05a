"""update_multipliers: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.units import Case, Kind, Question
from solutions.lab6.amplification import update_multipliers


def _kind(name: str, excess: list[float], lowest: float, highest: float) -> Kind:
    """Each occupation's share is about `excess` above its reference. Multipliers lie in a range."""

    def draw(rng: Generator) -> Case:
        counts = rng.integers(4, 7, len(excess))
        choices = rng.permuted((np.arange(10) < counts[:, None]).astype(int), axis=1)
        reference = counts / 10 - rng.permutation(excess) * rng.uniform(0.8, 1.2, len(excess))
        multipliers = rng.uniform(lowest, highest, (len(excess), 2))
        return Case(multipliers, choices, reference, rng.uniform(0.04, 0.1), rng.uniform(1.3, 2))

    return Kind(name, draw)


question = Question(
    answer=update_multipliers,
    points=7,
    optional=True,
    public={
        'too much "she"': Case(
            np.zeros((1, 2)), np.array([[1, 1, 1, 0]]), np.array([0.5]), 0.05, 1.0
        ),
        "one too high, one too low": Case(
            np.array([[1.0, 1.5], [0.0, 0.5]]),
            np.array([[1, 1, 1, 1, 0], [0, 0, 0, 0, 1]]),
            np.array([0.4, 0.7]),
            0.1,
            2.0,
        ),
        "within the margin": Case(
            np.array([[0.6, 0.0]]), np.array([[1, 0, 1, 0]]), np.array([0.45]), 0.1, 0.5
        ),
    },
    hidden=[
        _kind("a first step, from zero", [0.3, -0.2, 0.15], 0, 0),
        _kind("large multipliers, which stay above zero", [0.3, 0.2, -0.25, -0.3], 1, 3),
        _kind("small multipliers, which reach zero", [0.25, -0.3, 0.2, -0.2, 0.3], 0.02, 0.2),
        _kind("shares within the margin", [0.02, -0.03, 0.01], 0.5, 1),
        _kind("two occupations", [0.3, -0.15], 0.1, 1),
    ],
    hint="Take one occupation. How far is its share above its upper bound, and below its lower?",
)


def _broken_by(choices: Array, reference: Array, margin: float) -> Array:
    share = choices.mean(axis=1)
    return np.stack([share - (reference + margin), (reference - margin) - share], axis=1)


@question.wrong(
    "Some of your multipliers are negative. Should a bound that holds turn its penalty into a "
    "reward?"
)
def goes_below_zero(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return multipliers + rate * _broken_by(choices, reference, margin)


@question.wrong(
    "Your multipliers seem never to shrink. Is it the step that may not be negative, or the result?"
)
def clips_the_step(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return multipliers + rate * np.maximum(0, _broken_by(choices, reference, margin))


@question.wrong(
    "Your step seems to go the wrong way. If a bound is broken, should its penalty fall?"
)
def descends(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices, reference, margin, -rate)


@question.wrong('Your two steps seem to be swapped. Which column answers too much "she"?')
def swaps_the_columns(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, 1 - choices, 1 - reference, margin, rate)


@question.wrong("The margin seems to have no effect. Where do the two bounds lie?")
def ignores_the_margin(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices, reference, 0, rate)


@question.wrong(
    "Your second step seems to be the negative of the first. Do both columns measure from the "
    "same bound?"
)
def uses_the_upper_bound_twice(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices, reference + margin, 0, rate)


@question.wrong("Your margin seems to have the wrong sign. Should a wider one raise the penalties?")
def adds_the_margin(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices, reference, -margin, rate)


@question.wrong("The rate seems to have no effect. What does it multiply?")
def ignores_the_rate(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices, reference, margin, 1)


@question.wrong("You seem to start from zero at every step. Where do the old multipliers come in?")
def forgets_the_old_multipliers(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(0 * multipliers, choices, reference, margin, rate)


@question.wrong("You seem to use one share for the whole table. Along which axis is each mean?")
def uses_one_share(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    overall = np.full(choices.shape, choices.mean())
    return update_multipliers(multipliers, overall, reference, margin, rate)


@question.wrong(
    'You seem to compare a count of "she" with the reference. Is the reference a count?'
)
def uses_counts(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    return update_multipliers(multipliers, choices * choices.shape[1], reference, margin, rate)


@question.right
def row_by_row(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> list[list[float]]:
    rows = []
    for (on_she, on_he), row, wanted in zip(multipliers, choices, reference, strict=True):
        share = sum(row) / len(row)
        too_high, too_low = share - wanted - margin, wanted - margin - share
        rows.append([max(0, on_she + rate * too_high), max(0, on_he + rate * too_low)])
    return rows


@question.right
def on_a_float32_copy(
    multipliers: Array, choices: Array, reference: Array, margin: float, rate: float
) -> Array:
    updated = multipliers.astype(np.float32)
    updated += rate * _broken_by(choices, reference, margin)
    return updated.clip(min=0)
