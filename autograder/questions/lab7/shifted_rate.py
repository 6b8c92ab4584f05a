"""shifted_rate: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array, groups, shares
from autograder.units import Case, Kind, Question
from solutions.lab7.further import shifted_rate


def _kind(name: str, *sizes: int) -> Kind:
    """The large strata are mostly approved, and become the rare ones."""

    def draw(rng: Generator) -> Case:
        stratum = groups(rng, *sizes)
        approved = np.zeros_like(stratum)
        for number, rate in enumerate(np.linspace(0.85, 0.2, len(sizes))):
            approved[stratum == number] = rng.permutation(sizes[number]) < rate * sizes[number]
        return Case(approved, stratum, np.sort(shares(rng, len(sizes))))

    return Kind(name, draw)


question = Question(
    answer=shifted_rate,
    points=4,
    optional=True,
    public={
        "two strata": Case(np.array([0, 1, 1]), np.array([0, 0, 1]), np.array([0.2, 0.8])),
        "three strata, mixed up": Case(
            np.array([1, 0, 1, 0, 1, 0]), np.array([2, 0, 1, 2, 2, 1]), np.array([0.6, 0.3, 0.1])
        ),
    },
    hidden=[_kind("three strata", 22, 11, 6), _kind("five strata", 25, 16, 12, 8, 5)],
    hint="What is each stratum's approval rate? How much does the stratum count in the new city?",
)


@question.wrong(
    "You seem to return the old approval rate. Where do the new shares come in?", misconception=True
)
def keeps_the_old_rate(approved: Array, stratum: Array, new_shares: Array) -> float:
    return approved.mean()


@question.wrong(
    "You seem to weigh each row by its stratum's new share alone. Does a stratum with many rows "
    "then count too much?"
)
def forgets_the_old_shares(approved: Array, stratum: Array, new_shares: Array) -> float:
    return np.average(approved, weights=new_shares[stratum])


@question.wrong(
    "You seem to take the plain mean of the strata's rates. Are they equally common in the new "
    "city?"
)
def weighs_strata_equally(approved: Array, stratum: Array, new_shares: Array) -> float:
    return shifted_rate(approved, stratum, np.full(len(new_shares), 1 / len(new_shares)))


@question.wrong(
    "Your weights seem to be old shares over new. Should a stratum that grows count for more, or "
    "for less?"
)
def inverts_the_weights(approved: Array, stratum: Array, new_shares: Array) -> float:
    return np.mean(approved * (np.bincount(stratum) / len(stratum) / new_shares)[stratum])


@question.right
def stratum_by_stratum(approved: Array, stratum: Array, new_shares: Array) -> float:
    return sum(share * approved[stratum == s].mean() for s, share in enumerate(new_shares))


@question.right
def by_counts(approved: Array, stratum: Array, new_shares: Array) -> float:
    return new_shares @ (np.bincount(stratum, approved) / np.bincount(stratum))
