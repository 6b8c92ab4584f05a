"""score_change: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7 import draws
from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.impact import score_change


def _kind(name: str, bins: int, chances: tuple[float, float], whole: bool = False) -> Kind:
    def draw(rng: Generator) -> Case:
        approved = rng.uniform(0.1, 0.9, bins)
        if whole:
            approved = (np.arange(bins) >= bins // 2).astype(float)
        repay = np.sort(rng.uniform(*chances, bins))
        return Case(
            draws.shares(rng, bins), repay, approved, rng.uniform(40, 70), rng.uniform(110, 160)
        )

    return Kind(name, draw)


question = Question(
    answer=score_change,
    points=6,
    public={
        "the top bin is approved": Case(
            np.array([0.5, 0.5]), np.array([0.4, 0.9]), np.array([0.0, 1.0]), 75.0, 150.0
        ),
        "a bin is partly approved": Case(
            np.array([0.5, 0.3, 0.2]),
            np.array([0.2, 0.6, 0.9]),
            np.array([0.0, 0.4, 1.0]),
            20.0,
            50.0,
        ),
        "loans that do harm": Case(
            np.array([0.7, 0.3]), np.array([0.1, 0.5]), np.array([0.8, 1.0]), 10.0, 30.0
        ),
    },
    hidden=[
        _kind("a threshold", 6, (0.8, 1), whole=True),
        _kind("chances of approval between 0 and 1", 7, (0.8, 1)),
        _kind("a group that loses points", 5, (0.1, 0.5)),
        _kind("many bins", 30, (0, 0.9)),
    ],
    hint="What is one loan in one bin worth on average? What share of the group gets such a loan?",
)


@question.wrong(
    "You seem to average over the approved people only. Do those who are refused belong to the "
    "group too?",
    misconception=True,
)
def averages_over_the_approved(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, approved, gain, loss) / (shares @ approved)


@question.wrong(
    "A default seems to raise the score. Is `loss` given as a positive or a negative number?"
)
def adds_the_loss(shares: Array, repay: Array, approved: Array, gain: float, loss: float) -> float:
    return score_change(shares, repay, approved, gain, -loss)


@question.wrong("You seem to count the gains alone. What happens to a borrower who does not repay?")
def forgets_defaults(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, approved, gain, 0)


@question.wrong("Your result does not seem to use `approved`. Whose scores change?")
def lends_to_everyone(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, np.ones_like(approved), gain, loss)


@question.wrong("You seem to give every bin the same weight. Do all bins hold as many people?")
def weighs_bins_equally(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(np.full(len(shares), 1 / len(shares)), repay, approved, gain, loss)


@question.wrong("You seem to divide by the number of bins. What do the shares already sum to?")
def divides_by_the_bins(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, approved, gain, loss) / len(shares)


@question.wrong("You seem to approve a whole bin or none of it. What does a chance of 0.4 mean?")
def treats_chances_as_decisions(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, approved > 0, gain, loss)


@question.wrong("The gain and the loss seem to have changed places. Which goes with repaying?")
def swaps_gain_and_loss(
    shares: Array, repay: Array, approved: Array, gain: float, loss: float
) -> float:
    return score_change(shares, repay, approved, loss, gain)


@question.right
def bin_by_bin(shares: Array, repay: Array, approved: Array, gain: float, loss: float) -> float:
    bins = zip(shares, repay, approved, strict=True)
    return sum(s * a * r * gain - s * a * (1 - r) * loss for s, r, a in bins)


@question.right
def from_totals(shares: Array, repay: Array, approved: Array, gain: float, loss: float) -> float:
    lent = shares * approved
    return (gain + loss) * (lent @ repay) - loss * lent.sum()
