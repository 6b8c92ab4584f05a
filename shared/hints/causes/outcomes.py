"""Gather the causes that an answer's outcomes show, the most telling first."""

from shared.feedback.case_verdict import CaseVerdict
from shared.feedback.cases import CaseSet, RecordedMistake
from shared.feedback.observe import AN_ARGUMENT
from shared.hints.causes import Cause
from shared.hints.causes.error_kinds import KINDS
from shared.hints.causes.forms import form_cause
from shared.hints.causes.known import is_telling, with_a_second_slip
from shared.hints.causes.patterns import value_cause

CHANGES_AN_ARGUMENT = "changes_an_argument"
REJECTED = "rejected_by_a_check"


def causes_of(
    cases: CaseSet,
    verdicts: list[CaseVerdict],
    mistake: RecordedMistake | None,
    packing: Cause | None,
) -> list[Cause]:
    if mistake:
        known = Cause(mistake.name, mistake.feedback, is_symptom=_is_vague(verdicts))
        return [known, *filter(None, [packing])]
    if packing:
        return [packing]
    faulty = [verdict for verdict in verdicts if verdict.fault]
    causes = _of_errors(faulty)
    if not cases.referee and faulty:
        beside = with_a_second_slip(cases, verdicts)
        if beside and not beside[0].is_symptom:
            causes = beside
        elif described := form_cause(cases, verdicts) or value_cause(cases, verdicts):
            causes.append(described)
        else:
            causes += beside
    if changed := next((v.outcome.changed for v in verdicts if v.outcome.changed), ""):
        causes.append(_of_a_change(changed))
    return causes


def _is_vague(verdicts: list[CaseVerdict]) -> bool:
    """Many unlike slips hand back an argument, or give one plain result for every input."""
    first = verdicts[0].outcome
    is_constant = len(verdicts) > 1 and all(v.outcome.digest == first.digest for v in verdicts)
    return is_constant and (first.digest == AN_ARGUMENT or not is_telling(first.value))


def _of_errors(faulty: list[CaseVerdict]) -> list[Cause]:
    """Of the first case that raised, which is the one whose traceback the student sees."""
    outcome = next((verdict.outcome for verdict in faulty if verdict.outcome.error), None)
    if outcome is None:
        return []
    if outcome.error == "Unmet":  # the question's own words say why, and the report has them
        return [Cause(REJECTED, "", is_symptom=True)]
    if kind := KINDS.get(outcome.error_kind):
        unseen = f"About the line that raised it, which is not shown: {kind.meaning}"
        return [Cause(outcome.error_kind, kind.meaning, unseen, kind.is_symptom)]
    return []


def _of_a_change(argument: str) -> Cause:
    advice = (
        "`-=`, `x[i] = ...` and methods such as `.sort()` work in place, also through a slice or "
        "a second name. Which line should work on a copy?"
    )
    name = f"the caller's `{argument[:60]}`" if argument.isidentifier() else argument[:60]
    return Cause(
        CHANGES_AN_ARGUMENT,
        f"Your function changes {name}. {advice}",
        f"Your function changes one of its arguments. {advice}",
        is_symptom=True,
    )
