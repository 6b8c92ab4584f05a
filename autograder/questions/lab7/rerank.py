"""rerank: its cases, known mistakes and other right answers.

The method is FA*IR's greedy step, with a rounded quota in place of its binomial test.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.rankings import rerank


def _kind(name: str, by_merit: str, minimum: list[int]) -> Kind:
    """`by_merit` spells out the items' groups, from the highest score to the lowest."""

    def draw(rng: Generator) -> Case:
        order = rng.permutation(len(by_merit))
        scores = np.cumsum(rng.uniform(0.02, 0.08, len(order)))[::-1] - 0.2
        return Case(scores[order], np.array(list(by_merit), dtype=int)[order], np.array(minimum))

    return Kind(name, draw)


question = Question(
    answer=rerank,
    points=8,
    optional=True,
    public={
        "one item moves up": Case(
            np.array([0.9, 0.8, 0.5, 0.6]), np.array([0, 0, 1, 1]), np.array([0, 1, 1])
        ),
        "group 1 leads on merit": Case(
            np.array([0.4, 0.9, 0.7, 0.1, 0.6]), np.array([0, 1, 0, 1, 0]), np.array([0, 1, 1, 2])
        ),
        "the first place is reserved": Case(
            np.array([0.3, 0.8, 0.5]), np.array([1, 0, 0]), np.array([1, 1, 1])
        ),
        "group 1 has more than it needs": Case(
            np.array([0.9, 0.8, 0.3]), np.array([1, 1, 0]), np.array([0, 1])
        ),
        "no constraint": Case(
            np.array([0.2, 0.7, 0.5, 0.9]), np.array([0, 1, 1, 0]), np.array([0, 0])
        ),
    },
    hidden=[
        _kind("group 1 has the lowest scores", "0000001111", [0, 1, 1, 2, 2, 3]),
        _kind("group 1 earns some places", "1010000011", [0, 0, 1, 1, 2, 2, 3]).weighted(4),
        _kind("the first places are reserved", "000101011", [1, 2, 2, 2, 3]),
        _kind("group 1 runs out", "00001001", [0, 1, 1, 2, 2, 2, 2, 2]),
        _kind("group 0 runs out", "1100111", [0, 0, 1, 1, 2, 2, 3]),
        _kind("a long list", "0100000100000010110111", [p * 2 // 5 for p in range(1, 16)]),
    ],
    equivalent={"np.array(shown) -> shown": "A list is as good as an array."},
    hint="At each place, how many items of group 1 stand above it, and how many are needed?",
)


def _fill(scores: Array, group: Array, length: int, allowed: Callable) -> Array:
    """`allowed(place, count)` gives the groups to choose from, after `count` items of group 1."""
    shown: list[int] = []
    for place in range(length):
        left = [item for item in range(len(scores)) if item not in shown]
        wanted = allowed(place, sum(group[item] for item in shown))
        shown.append(max(left, key=lambda item: (group[item] in wanted, scores[item])))
    return np.array(shown)


@question.wrong("You seem to sort by score alone. When must an item of group 1 move up?")
def only_sorts(scores: Array, group: Array, minimum: Array) -> Array:
    return np.argsort(-scores)[: len(minimum)]


@question.wrong("You seem to put low scores first. In which order does `np.argsort` sort?")
def prefers_low_scores(scores: Array, group: Array, minimum: Array) -> Array:
    return rerank(-scores, group, minimum)


@question.wrong(
    "You seem to promote group 1 when it already has its minimum. Is having exactly enough a "
    "shortfall?"
)
def promotes_when_the_minimum_is_met(scores: Array, group: Array, minimum: Array) -> Array:
    return _fill(scores, group, len(minimum), lambda i, n: [1] if n <= minimum[i] else [0, 1])


@question.wrong(
    "You seem to promote an item whenever the minimum rises. Do items of group 1 that earned "
    "their place count too?"
)
def forgets_places_won_on_merit(scores: Array, group: Array, minimum: Array) -> Array:
    rises = np.diff(minimum, prepend=0)
    return _fill(scores, group, len(minimum), lambda i, n: [1] if rises[i] else [0, 1])


@question.wrong(
    "You seem to give every free place to group 0. May group 1 have more than its minimum?",
    misconception=True,
)
def treats_the_minimum_as_a_cap(scores: Array, group: Array, minimum: Array) -> Array:
    return _fill(scores, group, len(minimum), lambda i, n: [1] if n < minimum[i] else [0])


@question.wrong(
    "You seem to meet each minimum one place late. How many places does `minimum[0]` cover?"
)
def promotes_one_place_late(scores: Array, group: Array, minimum: Array) -> Array:
    return rerank(scores, group, np.append(0, minimum[:-1]))


@question.wrong("You seem to reserve places for group 0. Which group does `minimum` count?")
def protects_group_zero(scores: Array, group: Array, minimum: Array) -> Array:
    return _fill(scores, 1 - group, len(minimum), lambda i, n: [1] if n < minimum[i] else [0, 1])


@question.wrong("You seem to return all the items. How many places does the list have?")
def returns_every_item(scores: Array, group: Array, minimum: Array) -> Array:
    return rerank(scores, group, np.pad(minimum, (0, len(scores) - len(minimum)), mode="edge"))


@question.wrong("You seem to return the items' scores. What identifies an item?")
def returns_the_scores(scores: Array, group: Array, minimum: Array) -> Array:
    return scores[rerank(scores, group, minimum)]


@question.right
def by_the_best_allowed(scores: Array, group: Array, minimum: Array) -> Array:
    return _fill(scores, group, len(minimum), lambda i, n: [1] if n < minimum[i] else [0, 1])


@question.right
def by_masking(scores: Array, group: Array, minimum: Array) -> Array:
    left, shown, count = scores.copy(), [], 0
    for needed in minimum:
        item = np.argmax(np.where(group == 1, left, -np.inf) if count < needed else left)
        left[item] = -np.inf
        count += group[item]
        shown.append(item)
    return np.array(shown)
