"""Look up what a value is scored against: its one answer, or the truth of a student's data set."""

from dataclasses import dataclass
from typing import Any

from shared.feedback.datasets import dataset_number
from shared.feedback.suite import Suite
from shared.feedback.value_form import Stated
from shared.feedback.values import decode


@dataclass(frozen=True)
class Truth:
    value: Any
    sentence: str  # what was planted, or the author's explanation
    code: str | None = None  # of the data set


def truth_for(grading: Suite, question: str, stated: Stated) -> Truth | None:
    """Return the truth for a notebook, or None for an investigation without an id."""
    truths = grading.read(f"{question}.hidden.json")
    number: int | None = 0
    if grading.values[question].has_bank:
        number = dataset_number(grading.unit, stated.student_id, len(truths))
    if number is None:
        return None
    return Truth(**truths[number] | {"value": decode(truths[number]["value"])})


def applies(grading: Suite, question: str, stated: Stated, truth: Truth | None) -> bool:
    """Return True if the answer is about this truth: findings must bear its data set's code."""
    form = grading.values[question]
    return truth is not None and (not form.has_bank or form.has_code(stated.value, truth.code))


def credits_of(grading: Suite, question: str, stated: Stated) -> dict[str, float]:
    """Return 1, 0.5 or 0 for each part of an answer."""
    form, truth = grading.values[question], truth_for(grading, question, stated)
    if truth is None or not applies(grading, question, stated, truth):
        return dict.fromkeys(form.parts, 0.0)
    return form.credits(stated.value, truth.value)
