"""repair: its cases, known mistakes and other right answers."""

import statistics
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4.draws import Array, shuffled_groups, spaced
from autograder.units import Case, Kind, Question
from solutions.lab4.preprocessing import repair


def _kind(
    name: str, sizes: list[int], rows: list[int], level: float | None = None, scale: float = 1.0
) -> Kind:
    """Skewed samples of these `sizes`, and `rows` new values a group, some beyond its sample."""

    def draw(rng: Generator) -> Case:
        group = shuffled_groups(rng, rows)
        values, samples = np.empty(len(group)), []
        for number, size in enumerate(sizes):
            pool = spaced(rng, size + rows[number], 0.2, 2) ** rng.uniform(1, 3)
            # Large values of both signs would cancel, and float32 would lose the result.
            pool = scale * (pool + rng.uniform(-3 if scale == 1 else 0, 1))
            samples.append(pool[:size])
            values[group == number] = pool[size:]
        return Case(values, group, samples, rng.uniform(0.15, 0.4) if level is None else level)

    return Kind(name, draw)


def _ties(rng: Generator) -> Case:
    samples = [rng.integers(0, 4, 13) * 1.0, rng.integers(1, 8, 18) * 1.0]
    values = np.concatenate([rng.choice(sample, 6) for sample in samples])
    order = rng.permutation(12)
    return Case(values[order], np.repeat([0, 1], 6)[order], samples, rng.uniform(0.6, 0.9))


def _beyond(rng: Generator) -> Case:
    samples = [spaced(rng, 6, -1, 1), spaced(rng, 10, 0, 4)]
    values = np.array([-1, 1, 1, -1]) * rng.uniform(5, 9, 4)
    return Case(values, np.array([0, 0, 1, 1]), samples, rng.uniform(0.6, 0.9))


def _no_repair(rng: Generator) -> Case:
    samples = [spaced(rng, 5, -1, 1), spaced(rng, 4, 0, 4)]
    return Case(spaced(rng, 5, -1, 3), shuffled_groups(rng, [3, 2]), samples, 0.0)


_LOW, _HIGH = np.array([0.0, 1.0, 2.0, 3.0]), np.array([10.0, 20.0, 30.0])

question = Question(
    answer=repair,
    points=5,
    optional=True,
    public={
        "the full repair": Case(np.array([1.5, 25.0]), np.array([0, 1]), [_LOW, _HIGH], 1.0),
        "a quarter of the way": Case(np.array([1.5, 25.0]), np.array([0, 1]), [_LOW, _HIGH], 0.25),
        "values that occur in the sample": Case(
            np.array([0.0, 4.0, 2.0]),
            np.array([0, 0, 1]),
            [np.array([0.0, 0.0, 0.0, 4.0]), np.array([0.0, 2.0, 8.0])],
            1.0,
        ),
        "three unsorted samples, and values beyond them": Case(
            np.array([9.0, 4.0, -5.0]),
            np.array([0, 2, 2]),
            [np.array([3.0, 1.0]), np.array([40.0, 20.0, 90.0]), np.array([7.0, 2.0, 5.0, 6.0])],
            1.0,
        ),
    },
    # No sample has 11, 22 or 39 values: there `percentileofscore` gives a hair over 100.
    hidden=[
        _kind("two groups, fully repaired", [14, 9], [7, 5], level=1.0),
        _kind("a partial repair of large values", [8, 21], [4, 8], scale=300),
        _kind("three groups", [10, 6, 16], [4, 5, 3]),
        _kind("four groups, one of them absent", [7, 12, 5, 9], [4, 0, 3, 5], level=1.0),
        Kind("tied values", _ties),
        Kind("values beyond the samples", _beyond),
        Kind("level 0", _no_repair),
    ],
    hint=(
        "Work one value through by hand: its rank, with half of all its ties; each group's "
        "quantile there; their median."
    ),
)


def _mid_rank(value: float, sample: Array) -> float:
    return np.mean(sample < value) + np.mean(sample == value) / 2


def _ranks(
    values: Array,
    group: Array,
    samples: list[Array],
    rank: Callable[[float, Array], float] = _mid_rank,
) -> Array:
    return np.array([rank(value, samples[a]) for value, a in zip(values, group, strict=True)])


def _quantiles(samples: list[Array], ranks: Array) -> Array:
    return np.array([np.quantile(sample, ranks) for sample in samples])


def _moved(values: Array, quantiles: Array, level: float) -> Array:
    return values + level * (np.median(quantiles, axis=0) - values)


@question.wrong(
    "You seem to average the groups' quantiles. With three groups, how far should one outlying "
    "group be able to pull the target?",
)
def takes_the_mean(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    quantiles = _quantiles(samples, _ranks(values, group, samples))
    return _moved(values, quantiles.mean(axis=0, keepdims=True), level)


@question.wrong("Your level seems to run backwards. What should level 0 return?")
def reverses_the_level(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    return repair(values, group, samples, 1 - level)


@question.wrong("You seem to repair fully at every level. Where does `level` come in?")
def ignores_the_level(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    return repair(values, group, samples, 1.0)


@question.wrong(
    "You seem to count all of a value's ties as below it. How much of them belongs in its rank?",
)
def counts_ties_fully(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = _ranks(values, group, samples, lambda value, sample: (sample <= value).mean())
    return _moved(values, _quantiles(samples, ranks), level)


@question.wrong(
    "You seem to count only what lies strictly below a value. What do its ties add to its rank?",
)
def leaves_ties_out(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = _ranks(values, group, samples, lambda value, sample: (sample < value).mean())
    return _moved(values, _quantiles(samples, ranks), level)


@question.wrong(
    "You seem to count one tie at most. If a value occurs three times in its sample, what share "
    "of the sample equals it?",
)
def counts_one_tie(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    def rank(value: float, sample: Array) -> float:
        return (np.sum(sample < value) + (value in sample) / 2) / len(sample)

    return _moved(values, _quantiles(samples, _ranks(values, group, samples, rank)), level)


@question.wrong(
    "You seem to rank each value among all the groups together, which keeps the groups apart. "
    "With whom should a person be compared?",
    misconception=True,
)
def ranks_in_the_pool(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = _ranks(values, group, [np.concatenate(samples)] * len(samples))
    return _moved(values, _quantiles(samples, ranks), level)


@question.wrong(
    "You seem to rank the new values among themselves. Should one applicant's repair depend on "
    "who else applied that day?",
)
def ranks_among_the_values(
    values: Array, group: Array, samples: list[Array], level: float
) -> Array:
    ranks = _ranks(values, group, [values[group == a] for a in range(len(samples))])
    return _moved(values, _quantiles(samples, ranks), level)


@question.wrong(
    "Your target seems to be a quantile of all the samples pooled. How many quantiles does the "
    "formula look up for one value?",
    misconception=True,
)
def targets_the_pool(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = _ranks(values, group, samples)
    return _moved(values, _quantiles([np.concatenate(samples)], ranks), level)


@question.wrong(
    "You seem to look the rank up in the value's own group only, which leaves it about where it "
    "was. Whose quantiles make the target?",
)
def targets_its_own_group(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    quantiles = _quantiles(samples, _ranks(values, group, samples))
    return _moved(values, quantiles[None, group, np.arange(len(values))], level)


@question.wrong(
    "Your target seems to leave out the groups that have no row in `values`. Which argument says "
    "how many groups there are?",
)
def skips_absent_groups(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    present = [samples[a] for a in np.unique(group)]
    return _moved(values, _quantiles(present, _ranks(values, group, samples)), level)


@question.wrong(
    "You seem to search the samples as if they were sorted. What does `np.searchsorted` assume?",
)
def searches_unsorted_samples(
    values: Array, group: Array, samples: list[Array], level: float
) -> Array:
    def rank(value: float, sample: Array) -> float:
        places = sample.searchsorted(value) + sample.searchsorted(value, side="right")
        return places / (2 * len(sample))

    return _moved(values, _quantiles(samples, _ranks(values, group, samples, rank)), level)


@question.wrong(
    "Your targets all lie near the samples' minima, as with `np.percentile` on a rank from 0 to 1. "
    "Which scale does that function expect?",
)
def mixes_up_percent(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    return _moved(values, _quantiles(samples, _ranks(values, group, samples) / 100), level)


@question.wrong(
    "You seem to take one median over all the rows, so everyone gets the same target. Along which "
    "axis do the groups lie?",
)
def takes_one_median(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    return _moved(values, _quantiles(samples, _ranks(values, group, samples)).ravel(), level)


@question.wrong(
    "Your numbers are right, but you write them into `values`. What would a second repair, at "
    "another level, start from?",
)
def repairs_in_place(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    values[:] = repair(values, group, samples, level)
    return values


@question.right
def by_percentiles(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    from scipy.stats import percentileofscore

    def rank(value: float, sample: Array) -> float:
        return percentileofscore(sample, value, kind="mean") / 100

    return _moved(values, _quantiles(samples, _ranks(values, group, samples, rank)), level)


@question.right
def value_by_value(values: Array, group: Array, samples: list[Array], level: float) -> list[float]:
    repaired = []
    for value, a in zip(values, group, strict=True):
        percent = 100 * _mid_rank(value, samples[a])
        target = statistics.median(np.percentile(sample, percent) for sample in samples)
        repaired.append(value + level * (target - value))
    return repaired


@question.right
def by_signs_and_interpolation(
    values: Array, group: Array, samples: list[Array], level: float
) -> Array:
    signs = np.array([np.sign(values[:, None] - sample).mean(axis=1) for sample in samples])
    ranks = (1 + signs[group, np.arange(len(values))]) / 2
    worth = [np.interp(ranks, np.linspace(0, 1, len(each)), np.sort(each)) for each in samples]
    return _moved(values, np.array(worth), level).astype(np.float32)


@question.right
def by_sorted_samples(values: Array, group: Array, samples: list[Array], level: float) -> Array:
    ranks = np.zeros(len(values))
    for g, sample in enumerate(samples):
        own = group == g
        ordered = np.sort(sample)
        below = np.searchsorted(ordered, values[own], side="left")
        up_to = np.searchsorted(ordered, values[own], side="right")
        ranks[own] = (below + up_to) / (2 * len(ordered))
    target = np.median([np.quantile(sample, ranks) for sample in samples], axis=0)
    return (1 - level) * values + level * target


@question.right
def by_percentile_of_score(
    values: Array, group: Array, samples: list[Array], level: float
) -> Array:
    from scipy.stats import percentileofscore

    result = []
    for x, a in zip(values, group, strict=True):
        rank = percentileofscore(samples[a], x, kind="mean") / 100
        worth = statistics.median(float(np.quantile(s, min(rank, 1.0))) for s in samples)
        result.append(x + level * (worth - x))
    return np.array(result)
