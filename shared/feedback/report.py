"""What a student reads after the public and the hidden checks."""

from collections.abc import Iterator, Sequence
from textwrap import fill, indent

import numpy as np

from shared.feedback.case_verdict import STOPPED, CaseVerdict
from shared.feedback.cases import UNCHANGED, CaseSet
from shared.feedback.display import cut
from shared.feedback.effects import arguments_afterwards
from shared.feedback.observe import AN_ARGUMENT
from shared.feedback.packing import WORDING
from shared.feedback.tables import Table
from shared.feedback.verdict import Verdict
from shared.hints.causes.parts import parts_by_place

WIDTH = 96  # JupyterLab breaks a longer line in the middle of a word
_STOPS = {
    "time limit": "It ran past the time limit.",
    "memory limit": "It went past the memory limit.",
    "": "It crashed, or exited the Python process.",
}


def public_report(
    cases: CaseSet, verdict: Verdict, failing_earlier: Sequence[str] = (), debug: bool = False
) -> str:
    """The count, the first failure on its input, and the causes or a hint.

    `debug` adds how to get the case, for a reader who is in the notebook.
    """
    if verdict.is_stub and not failing_earlier:
        return f"{cases.question}: still to do. It raises NotImplementedError."
    failed = [case for case in verdict.cases if case.failure]
    lines = [
        f"{cases.question}: {len(verdict.cases) - len(failed)} of {len(verdict.cases)} "
        "public checks passed (hidden checks run after you submit)"
    ]
    if not failed:
        return lines[0]
    lines += _failure(failed[0])
    raising = next((case for case in failed if case.outcome.error), failed[0])
    if raising is not failed[0] and not verdict.mistake and not verdict.packing:
        lines += _failure(raising)
    lines += [_wrapped(advice) for advice in _advice(verdict, failing_earlier) if advice]
    if debug:
        lines.append(f'  To try a failing case yourself: case = grader.debug("{cases.question}")')
    return "\n".join(lines)


def hidden_report(verdict: Verdict, lent: bool = False) -> str:
    """Made of our own words only: any text from the answer's process could carry a hidden input.

    `lent` says that the reference stood in for the earlier answers that this one calls.
    """
    lines = list(_checks(verdict))
    outcomes = [case.outcome for case in verdict.cases]
    if stops := [o.detail for o in outcomes if o.error in (STOPPED, "MemoryError")]:
        lines.append(next(text for sign, text in _STOPS.items() if sign in stops[0]))
    elif any(outcome.raised for outcome in outcomes) and not verdict.packing:
        lines.append("It raised an error on at least one case.")
    if verdict.trivial and not verdict.packing and any(verdict.held[c] for c in _own(verdict)):
        if all(outcome.digest == AN_ARGUMENT for outcome in outcomes if not outcome.error):
            in_place = verdict.case_set.call is arguments_afterwards
            what = "leaves its arguments" if in_place else "hands back an argument"
            lines.append(
                f"It {what} as {'they' if in_place else 'it'} came, so it earns no points."
            )
        else:
            lines.append("Its result stays the same when the values change, so it earns no points.")
    lines += filter(None, (cause.hidden_message for cause in verdict.causes))
    if verdict.keeps_three_quarters:
        is_wording = verdict.packing and verdict.packing.name == WORDING
        what = "data under other labels" if is_wording else "values in the wrong form"
        lines.append(f"Right {what} keep three quarters of the points.")
    if lent:
        lines.append("Graded with correct versions of the earlier answers that it calls.")
    return "\n".join(lines)


def _failure(verdict: CaseVerdict) -> Iterator[str]:
    if failure := verdict.failure:
        yield f"  Failed: the check that {failure.claim} (case: {verdict.case.name})"
        yield indent(f"{cut(verdict.case.shown, 1500)}\n{cut(failure.detail, 2000)}", "    ")


def _wrapped(text: str) -> str:
    """Lines that begin with a space are code, and stay as they are."""
    return "\n".join(
        indent(line, "  ") if line.startswith(" ") else indent(fill(line, WIDTH - 2), "  ")
        for line in text.split("\n")
    )


def _advice(verdict: Verdict, failing_earlier: Sequence[str]) -> Iterator[str]:
    if failing_earlier:
        yield (
            f"It calls your {' and '.join(failing_earlier)}, which does not pass yet: "
            "start there. That slip will not cost you points here too."
        )
    elif verdict.causes:
        yield from (cause.message for cause in verdict.causes)
    else:
        yield from _without_a_cause(verdict)


def _without_a_cause(verdict: Verdict) -> Iterator[str]:
    """What is right already; and the hint, if the method itself seems to be wrong."""
    cases = verdict.case_set
    failed = [case for case in verdict.cases if case.fault]
    if not cases.referee and not cases.draws:  # the student never named the parts of a plot
        places = parts_by_place(cases, verdict.cases)
        right = [
            place
            for place, parts in places.items()
            if len(parts) == len(verdict.cases) and all(part.is_right for part in parts)
        ]
        if 0 < len(right) <= 3:
            yield f"Right on every case: {', '.join(right)}. The slip is in the rest."
    if 2 * len(failed) < len(verdict.cases) and not verdict.cases[0].fault:
        names = " and ".join(f'"{case.case.name}"' for case in failed)
        yield f"Only {names} went wrong. What is special there, and where does your code meet it?"
    elif cases.hint and any(case.has_form or _has_wrong_length(case) for case in failed):
        yield f"Hint: {cases.hint}"
    elif not cases.draws and not any(
        case.has_form or case.outcome.error or _has_wrong_length(case) for case in failed
    ):
        yield "Start with the form of the result. What does the docstring say that it returns?"


def _has_wrong_length(verdict: CaseVerdict) -> bool:
    """How many items there are is a matter of the method, as their type and shape are not."""
    got, expected = verdict.outcome.value, verdict.case.expected
    if isinstance(got, np.ndarray) and isinstance(expected, np.ndarray):
        return got.ndim == expected.ndim > 1 and got.shape[1:] == expected.shape[1:]
    if isinstance(got, Table) and isinstance(expected, Table):
        return got.columns == expected.columns and len(got.rows) != len(expected.rows)
    return type(got) is type(expected) and isinstance(expected, list | set)


def _own(verdict: Verdict) -> list[str]:
    return [check for check in verdict.held if check != UNCHANGED]


def _checks(verdict: Verdict) -> Iterator[str]:
    """A line for each check, which says no more than was seen."""
    formed = [case for case in verdict.cases if case.has_form]
    for check, held in verdict.held.items():
        is_property = check in verdict.case_set.properties
        if check == UNCHANGED and held and not verdict.earned[check]:
            continue  # it earns nothing, and it did not fail
        if held:
            yield f"Passed: {check}"
        elif is_property and (verdict.packing or all(check in c.properties_held for c in formed)):
            yield f"Could not be checked on every case: {check}"
        else:
            yield f"Failed: {check}"
