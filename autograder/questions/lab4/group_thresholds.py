"""group_thresholds: its cases, known mistakes and other right answers."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograder.questions.lab4 import checks
from autograder.questions.lab4.draws import Array, shuffled_groups, spaced
from autograder.units import Case, Kind, Property, Question
from solutions.lab4.thresholds import group_thresholds


def _kind(
    name: str,
    sizes: list[int],
    rates: tuple[float, float],
    span: tuple[float, float] = (0, 1),
) -> Kind:
    """Within `rates`, a group's rate * size is exactly whole, or never close to whole.

    So `ceil(rate * size)` is right on every draw, though it gives 8 for 0.07 of 100.
    """

    def draw(rng: Generator) -> Case:
        group = shuffled_groups(rng, sizes)
        return Case(spaced(rng, len(group), *span), group, rng.uniform(*rates))

    return Kind(name, draw)


def _ties(rng: Generator) -> Case:
    """Group 0's ties are at the top and group 1's at the bottom. Each threshold falls in one."""
    lumps = ([1, 1, 1, 1, 3, 4], [5, 1, 1, 1])
    owns = [np.repeat(np.sort(spaced(rng, len(counts), 0, 1)), counts) for counts in lumps]
    group = np.repeat([0, 1], [len(own) for own in owns])
    rows = rng.permutation(len(group))
    return Case(np.concatenate(owns)[rows], group[rows], rng.uniform(0.51, 0.53))


_SCORES = np.array([0.9, 0.3, 0.7, 0.2, 0.5, 0.6, 0.1, 0.8, 0.4, 0.35])
_GROUP = np.array([0, 1, 0, 0, 1, 0, 1, 0, 1, 0])

question = Question(
    answer=group_thresholds,
    points=6,
    public={
        "half of each group": Case(_SCORES, _GROUP, 0.5),
        "a rate that cannot be met exactly": Case(_SCORES, _GROUP, 0.35),
        "a rate just under a half": Case(_SCORES, _GROUP, 0.45),
        "three groups, with ties": Case(
            np.array([2.0, -1.0, 5.0, 2.0, 0.0, 2.0, -3.0, 1.0, 4.0, -2.0]),
            np.array([2, 0, 2, 2, 1, 2, 0, 2, 1, 0]),
            0.7,
        ),
        "everyone": Case(np.array([0.6, 0.2, 0.4, 0.8]), np.array([0, 0, 1, 1]), 1.0),
    },
    hidden=[
        _kind("a low rate that cannot be met exactly", [20, 13], (0.31, 0.32)),
        _kind("a high rate, and scores of both signs", [9, 31], (0.81, 0.83), span=(-9, 4)),
        _kind("a rate that is met exactly", [16, 12], (0.25, 0.25)),
        _kind("four groups", [7, 15, 4, 11], (0.61, 0.63), span=(-3, 0)),
        Kind("tied scores", _ties),
        _kind("less than one row's share", [6, 9], (0.02, 0.04)),
        _kind("everyone", [5, 8], (1, 1)),
    ],
    properties=[Property("each group has the right share approved", checks.approved_shares)],
    hint="How many of a group's rows must be approved at least? Whose score is the last of those?",
    equivalent={"np.array(thresholds) -> thresholds": "A list is accepted."},
)


@question.wrong(
    "You seem to count from the lowest score up. Does a higher rate need a higher threshold, or a "
    "lower one?",
)
def counts_from_the_bottom(scores: Array, group: Array, rate: float) -> Array:
    return -group_thresholds(-scores, group, rate)


def _each(scores: Array, group: Array, pick: Callable[[Array], float]) -> Array:
    """`pick` applied to each group's scores, best first."""
    return np.array([pick(np.sort(scores[group == a])[::-1]) for a in range(group.max() + 1)])


@question.wrong(
    "Your thresholds fall between scores, as `np.quantile` gives by default. Does such a threshold "
    "always approve enough rows, and is it the highest that does?",
)
def interpolates(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: np.quantile(own, 1 - rate))


@question.wrong(
    "You seem to take the quantile at `rate`. Is `rate` the share below the threshold, or above?",
)
def takes_the_quantile_at_the_rate(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: np.quantile(own, rate))


@question.wrong(
    "You seem to round the number of approvals down. Is the share approved then at least `rate`?",
)
def rounds_down(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: own[int(rate * len(own)) - 1])


@question.wrong(
    "You seem to aim for the share nearest to `rate`. May the share fall short of it?",
)
def rounds_to_the_nearest(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: own[round(rate * len(own)) - 1])


def _needed(own: Array, rate: float) -> int:
    return math.ceil(rate * len(own))


@question.wrong(
    "You seem to approve one row too many. Is a score that equals the threshold approved, and at "
    "which index is the k-th best score?",
)
def goes_one_too_far(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: own[_needed(own, rate)])


@question.wrong(
    "You seem to approve one row too many when `rate` can be met exactly. Is `rate` enough?",
)
def overshoots_an_exact_rate(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: own[min(int(rate * len(own)), len(own) - 1)])


@question.wrong(
    "Every group gets the same threshold, taken from all the scores. Of whom is `rate` a share?",
    misconception=True,
)
def pools_the_groups(scores: Array, group: Array, rate: float) -> Array:
    return np.repeat(group_thresholds(scores, 0 * group, rate), group.max() + 1)


@question.wrong("You seem to handle groups 0 and 1 only. How many groups can there be?")
def stops_at_two_groups(scores: Array, group: Array, rate: float) -> Array:
    return group_thresholds(scores, group, rate)[:2]


@question.wrong(
    "You seem to count equal scores once. Is `rate` a share of the distinct scores, or of people?",
)
def counts_distinct_scores(scores: Array, group: Array, rate: float) -> Array:
    rows = np.unique(np.column_stack([scores, group]), axis=0)
    return group_thresholds(rows[:, 0], rows[:, 1], rate)


@question.wrong(
    "You seem to take the score just under `np.quantile`'s, which can approve a row too many. "
    "Would the next score up still approve enough?",
)
def takes_the_lower_quantile(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: np.quantile(own, 1 - rate, method="lower"))


@question.right
def by_trying_every_score(scores: Array, group: Array, rate: float) -> list[float]:
    owns = [scores[group == a] for a in sorted(set(group))]
    return [max(cut for cut in own if np.mean(own >= cut) >= rate) for own in owns]


@question.right
def by_rounding_up_in_float32(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores.astype(np.float32), group, lambda own: own[_needed(own, rate) - 1])


@question.right
def by_inverted_cdf(scores: Array, group: Array, rate: float) -> Array:
    return _each(scores, group, lambda own: -np.quantile(-own, rate, method="inverted_cdf"))


@question.right
def by_ceiling(scores: Array, group: Array, rate: float) -> Array:
    thresholds = []
    for g in range(group.max() + 1):
        best_first = np.sort(scores[group == g])[::-1]
        k = int(np.ceil(rate * len(best_first)))
        thresholds.append(best_first[k - 1])
    return np.array(thresholds)


@question.right
def by_the_definition(scores: Array, group: Array, rate: float) -> Array:
    result = []
    for g in sorted(set(group.tolist())):
        own = scores[group == g]
        result.append(max(t for t in set(own.tolist()) if np.mean(own >= t) >= rate))
    return np.array(result)
