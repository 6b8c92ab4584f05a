"""What a student is told when no cause is found."""

from collections.abc import Iterator

import numpy as np

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.tables import Table
from shared.feedback.verdict import Verdict
from shared.hints.causes.parts import parts_by_place

MAX_NAMED = 3


def advice_without_a_cause(verdict: Verdict) -> Iterator[str]:
    """Yield what is right already, then the one pointer that suits the failures.

    Nothing here knows which step is wrong, so the question's hint is offered as a thing to try.
    """
    cases = verdict.case_set
    failed = [case for case in verdict.cases if case.fault]
    if not cases.referee and not cases.draws:  # the student never named the parts of a plot
        right = [
            place
            for place, parts in parts_by_place(cases, verdict.cases).items()
            if len(parts) == len(verdict.cases) and all(part.is_right for part in parts)
        ]
        if 0 < len(right) <= MAX_NAMED:
            yield f"These parts of your result are right on every case: {', '.join(right)}."
    is_about_values = any(case.has_form or _has_wrong_length(case) for case in failed)
    is_few = 2 * len(failed) < len(verdict.cases) and len(failed) <= MAX_NAMED
    if is_few and not verdict.cases[0].fault:
        names = ", ".join(f'"{case.case.name}"' for case in failed)
        yield f"It fails only on {names}. What is special there, and where does your code meet it?"
    elif is_about_values and not cases.referee:
        yield "No cause was found. Is your method the one that the question states, step for step?"
        if cases.hint:
            yield f"If it is, try this on the case above: {cases.hint}"
    elif is_about_values and cases.hint:
        yield f"Hint: {cases.hint}"
    elif not (is_about_values or cases.draws or any(case.outcome.error for case in failed)):
        yield "Start with the form of the result. What does the docstring say that it returns?"


def _has_wrong_length(verdict: CaseVerdict) -> bool:
    """Return True if only the number of items is off, which is a matter of the method."""
    got, expected = verdict.outcome.value, verdict.case.expected
    if isinstance(got, np.ndarray) and isinstance(expected, np.ndarray):
        return got.ndim == expected.ndim > 1 and got.shape[1:] == expected.shape[1:]
    if isinstance(got, Table) and isinstance(expected, Table):
        return got.columns == expected.columns and len(got.rows) != len(expected.rows)
    return type(got) is type(expected) and isinstance(expected, list | set)
