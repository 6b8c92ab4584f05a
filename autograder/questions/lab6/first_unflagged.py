"""first_unflagged: its cases, known mistakes and other right answers."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from autograder.units import Case, Kind, Question
from solutions.lab6.judging import first_unflagged


def _kind(name: str, rows: list[str]) -> Kind:
    """A row has a mark for each draft: "+" is above the threshold, "-" below it, "=" on it."""
    sides = np.array([["-=+".index(mark) - 1 for mark in row] for row in rows])

    def draw(rng: Generator) -> Case:
        threshold = rng.integers(-8, 9) / 4
        # Later drafts lie further from the threshold, so the first to pass is not the best.
        distances = rng.uniform(0.1, 1, sides.shape).cumsum(axis=1)
        return Case(rng.permutation(threshold + sides * distances), threshold)

    return Kind(name, draw)


question = Question(
    answer=first_unflagged,
    points=4,
    public={
        "several drafts pass": Case(np.array([[2.0, -1.0, -3.0], [-0.5, -4.0, -2.0]]), 0.0),
        "every draft of a request is flagged": Case(
            np.array([[3.0, 2.0, 4.0], [5.0, 3.0, 0.5], [0.5, 2.0, 3.0]]), 1.0
        ),
        "a score equal to the threshold": Case(np.array([[3.0, 2.0, 1.0]]), 2.0),
    },
    hidden=[
        _kind("several drafts pass", ["-+--", "+--+", "++--", "----", "+-+-", "+++-"]),
        _kind("requests with no draft that passes", ["+++", "+-+", "+++", "--+", "++-", "+--"]),
        _kind("scores equal to the threshold", ["+=-+", "=+-+", "+++=", "+-=+", "++=-"]),
        _kind("one draft a request", ["+", "-", "-", "+", "-", "+", "-", "-", "+", "-", "+", "+"]),
    ],
    hint="Take one row, and read it from the left. Where do you stop?",
)


@question.wrong(
    "A request whose drafts are all flagged seems to get draft 0. What does argmax give for a row "
    "with no True in it?"
)
def falls_back_on_the_first(scores: Array, threshold: float) -> Array:
    return (scores <= threshold).argmax(axis=1)


@question.wrong(
    "You seem to choose the draft with the lowest score. Would a filter go on after one has passed?"
)
def takes_the_best(scores: Array, threshold: float) -> Array:
    return np.where(scores.min(axis=1) <= threshold, scores.argmin(axis=1), -1)


@question.wrong("You seem to choose the last draft that passes. Does your loop stop at the first?")
def takes_the_last(scores: Array, threshold: float) -> Array:
    return np.where(scores <= threshold, np.arange(scores.shape[1]), -1).max(axis=1)


@question.wrong("A score equal to the threshold seems to be flagged. Is it above the threshold?")
def flags_an_equal_score(scores: Array, threshold: float) -> Array:
    return first_unflagged(scores, np.nextafter(threshold, -np.inf))


@question.wrong("You seem to choose the first draft that is flagged. Does a high score pass?")
def takes_the_first_flagged(scores: Array, threshold: float) -> Array:
    return first_unflagged(-scores, np.nextafter(-threshold, -np.inf))


@question.wrong("You seem to compare with 0 every time. Where do you use the threshold?")
def ignores_the_threshold(scores: Array, threshold: float) -> Array:
    return first_unflagged(scores, 0)


@question.wrong(
    "You seem to take a result of 0 to mean that nothing passed. What if draft 0 itself passes?"
)
def mistakes_draft_zero_for_none(scores: Array, threshold: float) -> Array:
    first = first_unflagged(scores, threshold)
    return np.where(first == 0, -1, first)


@question.right
def with_next(scores: Array, threshold: float) -> list[int]:
    return [next((j for j, score in enumerate(row) if score <= threshold), -1) for row in scores]


@question.right
def by_counting_flags(scores: Array, threshold: float) -> Array:
    leading = np.cumprod(scores > threshold, axis=1).sum(axis=1)
    return np.where(leading == scores.shape[1], -1, leading)
