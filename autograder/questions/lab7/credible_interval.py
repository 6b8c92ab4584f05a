"""credible_interval: its cases, known mistakes and other right answers."""

from numpy.random import Generator
from scipy import special, stats

from autograder.units import Case, Kind, Question
from solutions.lab7.subgroups import credible_interval


def _kind(name: str, size: int, approvals: tuple[int, int], prior_size: float) -> Kind:
    def draw(rng: Generator) -> Case:
        prior = rng.uniform(0.15, 0.4), prior_size * rng.uniform(1, 1.5)
        return Case(int(rng.integers(*approvals)), size, *prior, rng.uniform(0.6, 0.88))

    return Kind(name, draw)


question = Question(
    answer=credible_interval,
    points=4,
    public={
        "three of ten": Case(3, 10, 0.25, 4.0, 0.95),
        "none of six": Case(0, 6, 0.25, 4.0, 0.9),
        "a strong prior": Case(7, 8, 0.4, 50.0, 0.8),
        "nobody was seen": Case(0, 0, 0.3, 10.0, 0.5),
    },
    hidden=[
        _kind("a small group", 12, (2, 6), 4),
        _kind("no approvals", 7, (0, 1), 6),
        _kind("a large group and a strong prior", 150, (90, 120), 60),
    ],
    hint="Print the posterior's two parameters. Are your ends its own quantiles?",
)


def _central(yes: float, no: float, level: float) -> tuple[float, float]:
    return stats.beta.interval(level, yes, no)


@question.wrong(
    "You seem to leave out 1 - level on each side. How much do the two sides leave out together?"
)
def leaves_out_too_much(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(approvals, size, prior_rate, prior_size, 2 * level - 1)


@question.wrong(
    "Your interval seems to hold 95% every time. Which argument says how much it should hold?"
)
def fixes_the_level(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(approvals, size, prior_rate, prior_size, 0.95)


@question.wrong(
    "You seem to add one approval and one refusal. How many of each does this prior add?",
    misconception=True,
)
def uses_a_flat_prior(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(approvals, size, 0.5, 2, level)


@question.wrong(
    "Your second parameter seems to count all the real people. How many of them were refused?"
)
def counts_everyone_as_refused(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(approvals, size + approvals, prior_rate, prior_size, level)


@question.wrong("Your interval seems to be for the rate of refusal. Which count comes first?")
def swaps_the_parameters(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(size - approvals, size, 1 - prior_rate, prior_size, level)


@question.wrong("You seem to add 1 to both parameters, on top of the prior. Does the formula?")
def adds_one_more(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    yes = prior_size * prior_rate + approvals
    return _central(yes + 1, prior_size + size - yes + 1, level)


@question.wrong("Your prior seems to be worth one person. How many people should it be worth?")
def ignores_the_prior_size(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    return credible_interval(approvals, size, prior_rate, 1, level)


@question.right
def by_scipys_interval(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    yes = prior_size * prior_rate + approvals
    return _central(yes, prior_size + size - yes, level)


@question.right
def by_the_inverse_beta_function(
    approvals: int, size: int, prior_rate: float, prior_size: float, level: float
) -> tuple[float, float]:
    yes = prior_size * prior_rate + approvals
    return special.betaincinv(yes, prior_size + size - yes, [0.5 - level / 2, 0.5 + level / 2])
