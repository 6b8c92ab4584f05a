"""Put a verdict in words: what passed, what failed and what that earns.

Each report has room for `advice`, which `shared.hints` supplies.
"""

from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.cases import UNCHANGED
from shared.feedback.display import cut
from shared.feedback.effects import arguments_afterwards
from shared.feedback.observe import AN_ARGUMENT, CRASHED, OUT_OF_MEMORY, OUT_OF_TIME
from shared.feedback.packing import WORDING
from shared.feedback.verdict import Verdict

WIDTH = 96  # JupyterLab breaks a longer line in the middle of a word
_STOPS = {
    OUT_OF_TIME: "It ran past the time limit.",
    OUT_OF_MEMORY: "It went past the memory limit.",
    CRASHED: "It crashed, or exited the Python process.",
}


def public_report(
    verdict: Verdict, advice: Sequence[str] = (), shown: Sequence[CaseVerdict] = ()
) -> str:
    """Return the count of public cases passed, the failures `shown` (or the first), and advice."""
    failed = verdict.failed
    lines = [
        f"{verdict.case_set.question}: {len(verdict.cases) - len(failed)} of {len(verdict.cases)} "
        "public checks passed (hidden checks run after you submit)"
    ]
    for case in shown or failed[:1]:
        lines += _failure(case)
    return "\n".join([*lines, *map(_wrapped, filter(None, advice))])


def hidden_report(verdict: Verdict, advice: Sequence[str] = (), lent: bool = False) -> str:
    """Return a line for each hidden check, then what bears on the score.

    It is made of our own words only: any text from the answer's process could carry a hidden
    input. `lent` says that the reference stood in for the earlier answers that this one calls.
    """
    lines = list(_checks(verdict))
    outcomes = [case.outcome for case in verdict.cases]
    if stopped := next((outcome for outcome in outcomes if outcome.was_stopped), None):
        lines.append(_STOPS[stopped.error])
    elif any(outcome.raised for outcome in outcomes) and not verdict.packing:
        lines.append("It raised an error on at least one case.")
    if verdict.trivial and verdict.passed_a_check and not verdict.packing:
        lines.append(_why_trivial(verdict))
    lines += filter(None, advice)
    if verdict.keeps_three_quarters:
        is_wording = verdict.packing == WORDING
        what = "data under other labels" if is_wording else "values in the wrong form"
        lines.append(f"Right {what} keep three quarters of the points.")
    if lent:
        lines.append("Graded with correct versions of the earlier answers that it calls.")
    return "\n".join(lines)


def _why_trivial(verdict: Verdict) -> str:
    outcomes = [case.outcome for case in verdict.cases]
    if any(outcome.error for outcome in outcomes):
        return "The cases that it passes need no work, so by themselves they earn no points."
    if any(outcome.digest != AN_ARGUMENT for outcome in outcomes):
        return "Its result stays the same when the values change, so it earns no points."
    if verdict.case_set.call is arguments_afterwards:
        return "It leaves its arguments as they came, so it earns no points."
    return "Its result always equals one of its arguments, so it earns no points."


def _failure(verdict: CaseVerdict) -> Iterator[str]:
    if failure := verdict.failure:
        yield f"  Failed: the check that {failure.claim} (case: {verdict.case.name})"
        yield indent(f"{cut(verdict.case.shown, 1500)}\n{cut(failure.detail, 2000)}", "    ")


def _wrapped(text: str) -> str:
    """Indent and wrap `text`. Lines that begin with a space are code, and are not wrapped."""
    return "\n".join(
        indent(line, "  ") if line.startswith(" ") else indent(fill(line, WIDTH - 2), "  ")
        for line in text.split("\n")
    )


def _checks(verdict: Verdict) -> Iterator[str]:
    """Yield a line for each check, which says no more than was seen."""
    formed = [case for case in verdict.cases if case.has_form]
    for check, held in verdict.held.items():
        is_property = check in verdict.case_set.properties
        if check == UNCHANGED and held and not verdict.earned[check]:
            continue  # it earns nothing, and it did not fail
        weight = verdict.case_set.weights.get(check)
        label = f"{check} (counts {weight} times)" if weight else check
        if held:
            yield f"Passed: {label}"
        elif is_property and (verdict.packing or all(check in c.properties_held for c in formed)):
            yield f"Could not be checked on every case: {check}"
        else:
            yield f"Failed: {label}"
