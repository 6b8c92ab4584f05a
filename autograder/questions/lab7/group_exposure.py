"""group_exposure: its cases, known mistakes and other right answers."""

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array, groups
from autograder.units import Case, Kind, Question
from solutions.lab7.rankings import group_exposure


def _kind(name: str, sizes: tuple[int, ...], shown: int, last_unseen: bool = False) -> Kind:
    def draw(rng: Generator) -> Case:
        group = groups(rng, *sizes)
        items = np.flatnonzero(group < len(sizes) - last_unseen)
        return Case(rng.permutation(items)[:shown], group)

    return Kind(name, draw)


question = Question(
    answer=group_exposure,
    points=6,
    public={
        "two of four are shown": Case(np.array([2, 0]), np.array([0, 0, 1, 1])),
        "all are shown": Case(np.array([1, 2, 3, 0]), np.array([0, 1, 0, 0])),
        "a third group is not shown": Case(np.array([4, 1, 2]), np.array([2, 0, 1, 0, 1, 1])),
    },
    hidden=[
        _kind("every item is shown", (7, 4), 11),
        _kind("a short list", (14, 9), 8),
        _kind("four groups", (5, 3, 8, 4), 13),
        _kind("a group is not shown", (6, 5, 3), 7, last_unseen=True),
    ],
    hint="What is each item's exposure, shown or not? Which items belong to each group?",
)


def _means(ranking: Array, group: Array, by_place: Array) -> Array:
    return np.array(
        [by_place[group[ranking] == a].sum() / np.sum(group == a) for a in np.unique(group)]
    )


def _places(ranking: Array) -> Array:
    return np.arange(len(ranking)) + 1


@question.wrong(
    "You seem to return each group's total. Should a group score higher just for being large?"
)
def sums_the_exposure(ranking: Array, group: Array) -> Array:
    return group_exposure(ranking, group) * np.bincount(group)


@question.wrong(
    "You seem to average over the items that are shown. What do the others get, and do they count?"
)
def averages_over_the_shown(ranking: Array, group: Array) -> Array:
    shown = np.bincount(group[ranking], minlength=group.max() + 1)
    return group_exposure(ranking, group) * np.bincount(group) / np.maximum(shown, 1)


@question.wrong(
    "Your exposures seem to use the natural logarithm. What should the first place get?"
)
def uses_the_natural_logarithm(ranking: Array, group: Array) -> Array:
    return group_exposure(ranking, group) / np.log(2)


@question.wrong("Your places seem to start one too late. What should the first place get?")
def starts_at_place_two(ranking: Array, group: Array) -> Array:
    return _means(ranking, group, 1 / np.log2(2 + _places(ranking)))


@question.wrong(
    "You seem to give place p the exposure 1 / p. What does the formula give the second place?"
)
def divides_by_the_place(ranking: Array, group: Array) -> Array:
    return _means(ranking, group, 1 / _places(ranking))


@question.wrong(
    "You seem to look up groups by place in the list. Is `group` indexed by place, or by item "
    "number?"
)
def reads_groups_by_place(ranking: Array, group: Array) -> Array:
    return group_exposure(np.arange(len(ranking)), group)


@question.wrong("You seem to return two groups every time. How many can there be?")
def assumes_two_groups(ranking: Array, group: Array) -> Array:
    return group_exposure(ranking, group)[:2]


@question.right
def group_by_group(ranking: Array, group: Array) -> Array:
    return _means(ranking, group, np.log(2) / np.log1p(_places(ranking)))


@question.right
def place_by_place(ranking: Array, group: Array) -> Array:
    totals = np.zeros(max(group) + 1, dtype=np.float32)
    for place, item in enumerate(ranking, start=1):
        totals[group[item]] += 1 / np.log2(place + 1) / list(group).count(group[item])
    return totals
