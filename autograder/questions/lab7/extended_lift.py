"""extended_lift: its cases, known mistakes and other right answers."""

from itertools import product

import numpy as np
from numpy.random import Generator

from autograder.questions.lab7.draws import Array
from autograder.units import Case, Kind, Question
from solutions.lab7.further import extended_lift


def _records(*counts: int) -> Array:
    """Context, member and denied, from the counts of 000, 001, 010 and so on up to 111."""
    return np.repeat(list(product([False, True], repeat=3)), counts, axis=0).T


def _kind(name: str, denied_members: int, empty: tuple[int, ...] = ()) -> Kind:
    """`empty` lists the combinations that do not occur."""

    def draw(rng: Generator) -> Case:
        counts = np.array([30, 3, 20, 5, 12, 12, 9, denied_members]) + rng.integers(0, 4, 8)
        counts[list(empty)] = 0
        return Case(*rng.permutation(_records(*counts), axis=1))

    return Kind(name, draw)


question = Question(
    answer=extended_lift,
    points=4,
    optional=True,
    public={
        "everyone is in the context": Case(*_records(0, 0, 0, 0, 2, 1, 0, 1)),
        "some are outside it": Case(*_records(2, 0, 1, 0, 2, 1, 1, 2)),
        "no member in the context": Case(*_records(0, 0, 0, 1, 1, 1, 0, 0)),
        "no denial in the context": Case(*_records(0, 1, 0, 0, 1, 0, 1, 0)),
    },
    hidden=[
        _kind("members are denied more often", 30),
        _kind("members are denied less often", 1),
        _kind("no member is in the context", 0, empty=(6, 7)),
        _kind("nobody in the context is denied", 0, empty=(5, 7)),
        _kind("only others are denied in the context", 0, empty=(7,)),
    ],
    equivalent=dict.fromkeys(
        [
            "not (context & member).any() or not (context & denied).any() -> "
            "not (context & member).any() and (not (context & denied).any())",
            "context & member -> context | member",
            "context & denied -> context | denied",
        ],
        "Past a weaker guard, NumPy gives the same NaN, with a warning.",
    ),
    hint="Which rows does each of the two rates count?",
)


def _ratio(denied: Array, above: Array, below: Array) -> float:
    if not above.any() or not denied[below].any():
        return np.nan
    return np.mean(denied[above]) / np.mean(denied[below])


@question.wrong(
    "You seem to compare members with non-members. Who counts in the rate below the line?"
)
def compares_with_the_others(context: Array, member: Array, denied: Array) -> float:
    return _ratio(denied, context & member, context & ~member)


@question.wrong("You seem to use all the rows. Which rows is the rule about?", misconception=True)
def ignores_the_context(context: Array, member: Array, denied: Array) -> float:
    return extended_lift(np.ones_like(context), member, denied)


@question.wrong(
    "You seem to divide by the denial rate of all rows. Does the context apply below the line too?"
)
def compares_with_all_rows(context: Array, member: Array, denied: Array) -> float:
    return _ratio(denied, context & member, np.ones_like(context))


@question.wrong(
    "Your ratio seems to be upside down. Should more denials for members make it larger, or "
    "smaller?"
)
def inverts_the_ratio(context: Array, member: Array, denied: Array) -> float:
    lift = extended_lift(context, member, denied)
    return 1 / lift if lift else np.inf


@question.right
def by_masks(context: Array, member: Array, denied: Array) -> float:
    return _ratio(denied, context & member, context)


@question.right
def by_counts(context: Array, member: Array, denied: Array) -> float:
    members, denials = np.sum(context & member), np.sum(context & denied)
    both = np.sum(context & member & denied)
    return both * context.sum() / (members * denials) if members and denials else np.nan
