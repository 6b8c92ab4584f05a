"""approve_from_top: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7 import draws
from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.impact import approve_from_top


def _kind(name: str, bins: int, whole_bins: int) -> Kind:
    def draw(rng: Generator) -> Case:
        shares = draws.shares(rng, bins)
        cut = bins - whole_bins - 1
        return Case(shares, float(shares[cut + 1 :].sum() + rng.uniform(0.15, 0.4) * shares[cut]))

    return Kind(name, draw)


question = Question(
    answer=approve_from_top,
    points=6,
    public={
        "half of the middle bin": Case(np.array([0.5, 0.3, 0.2]), 0.35),
        "part of the top bin": Case(np.array([0.1, 0.5, 0.4]), 0.1),
        "exactly two bins": Case(np.array([0.125, 0.125, 0.5, 0.25]), 0.75),
        "nobody": Case(np.array([0.75, 0.25]), 0.0),
        "everybody": Case(np.array([0.75, 0.25]), 1.0),
    },
    hidden=[
        _kind("the rate ends in a middle bin", 6, 2),
        _kind("the rate ends in the top bin", 4, 0),
        _kind("the rate ends in the lowest bin", 5, 4),
        _kind("many bins", 20, 12),
    ],
    hint="Multiply your chances by the shares, and add them up. Do you get the rate?",
)


@question.wrong("You seem to approve the first bins first. At which end are the highest scores?")
def starts_at_the_bottom(shares: Array, rate: float) -> Array:
    return approve_from_top(shares[::-1], rate)[::-1]


@question.wrong("Your chances seem to be in reverse order. Which bin comes first in `shares`?")
def returns_the_top_first(shares: Array, rate: float) -> Array:
    return approve_from_top(shares, rate)[::-1]


@question.wrong(
    "You seem to approve only the bins that fit whole. How will the lender reach the rate?"
)
def drops_the_last_bin(shares: Array, rate: float) -> Array:
    return np.floor(approve_from_top(shares, rate) + 1e-9)


@question.wrong(
    "You seem to approve all of the last bin that you reach. Does the lender need all of it?"
)
def takes_the_whole_last_bin(shares: Array, rate: float) -> Array:
    return np.ceil(approve_from_top(shares, rate) - 1e-9)


@question.wrong(
    "You seem to return shares of the whole group. What is the chance of approval for one person "
    "in a bin that is approved whole?"
)
def returns_shares_of_the_group(shares: Array, rate: float) -> Array:
    return approve_from_top(shares, rate) * shares


@question.wrong(
    "Some of your chances lie outside 0 to 1. What if a bin holds fewer people than are needed, "
    "or none are needed?"
)
def does_not_clip(shares: Array, rate: float) -> Array:
    return (rate - 1 + shares.cumsum()) / shares


@question.wrong("You seem to count a bin among those above it. How much lies above the top bin?")
def counts_the_bin_as_above(shares: Array, rate: float) -> Array:
    return np.clip((rate - shares[::-1].cumsum()[::-1]) / shares, 0, 1)


@question.right
def by_spending_the_rate(shares: Array, rate: float) -> Array:
    chances = np.zeros(len(shares))
    for i in reversed(range(len(shares))):
        taken = min(rate, shares[i])
        chances[i], rate = taken / shares[i], rate - taken
    return chances


@question.right
def by_differences(shares: Array, rate: float) -> Array:
    taken = np.minimum(shares[::-1].cumsum(), rate)
    return np.diff(taken, prepend=0)[::-1] / shares
