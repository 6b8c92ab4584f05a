"""Choose, from the causes that hold for a wrong answer, those that its author reads.

A known mistake is told when the results equal its own on every case, and a description when it
holds on every failed case and on enough values to rule out chance. A clue is told when no edit
mends the code.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from shared.feedback.cases import RecordedMistake
from shared.feedback.observe import AN_ARGUMENT
from shared.feedback.report import hidden_report, public_report
from shared.feedback.verdict import Verdict
from shared.hints.cause import Cause
from shared.hints.causes.errors import CHANGES_AN_ARGUMENT, change_cause, error_cause
from shared.hints.causes.forms import form_cause
from shared.hints.causes.known import exact_mistake, is_distinctive, with_a_second_slip
from shared.hints.causes.packing import packing_cause
from shared.hints.causes.patterns import value_cause
from shared.hints.fallback import advice_without_a_cause
from shared.hints.slips.findings import LOCATED, Finding, read_findings

_TWO_SLIPS = "Your code may have two slips. Is this one of them?"


@dataclass(frozen=True)
class Diagnosis:
    """A verdict, with the causes of its failures, the most telling first."""

    verdict: Verdict
    causes: list[Cause]
    mistake: RecordedMistake | None = None  # the known one that gives these very outcomes

    @property
    def needs_search(self) -> bool:
        """Return True if a search of the answer's code could tell its author more."""
        if self.verdict.passed or self.verdict.is_stub or self.verdict.case_set.referee:
            return False
        return not self.causes or any(cause.is_symptom for cause in self.causes)

    def public_report(self, failing_earlier: Sequence[str] = (), debug: bool = False) -> str:
        """Return all that a student reads after the public cases.

        `failing_earlier` names the earlier answers that this one calls and that do not pass.
        `debug` adds how to get the case, for a reader who is in the notebook.
        """
        verdict, question = self.verdict, self.verdict.case_set.question
        if verdict.is_stub and not failing_earlier:
            return f"{question}: still to do. It raises NotImplementedError."
        if not verdict.failed:
            return public_report(verdict)
        shown = verdict.failed[:1]
        raising = next((case for case in verdict.failed if case.outcome.error), shown[0])
        if raising is not shown[0] and not self.mistake and not verdict.packing:
            shown.append(raising)  # the cause of an error is about this case's traceback
        advice = list(self._advice(failing_earlier))
        if debug:
            advice.append(f'To try a failing case yourself: case = grader.debug("{question}")')
        return public_report(verdict, advice, shown)

    def hidden_report(self, lent: bool = False) -> str:
        """Return all that a student reads after the hidden cases."""
        return hidden_report(self.verdict, [cause.hidden_message for cause in self.causes], lent)

    def _advice(self, failing_earlier: Sequence[str]) -> Iterator[str]:
        if failing_earlier:
            yield (
                f"It calls your {' and '.join(failing_earlier)}, which does not pass yet: "
                "start there. That slip will not cost you points here too."
            )
        elif self.causes:
            yield from (cause.message for cause in self.causes)
        else:
            yield from advice_without_a_cause(self.verdict)


def diagnose(verdict: Verdict, found: Any = ()) -> Diagnosis:
    """Return why an answer failed. `found` is what `search` gave for these public cases.

    It runs none of the student's code, and trusts nothing in `found`.
    """
    if verdict.passed:
        return Diagnosis(verdict, [])
    mistake = exact_mistake(verdict.case_set, verdict.cases)
    causes = list(_from_outcomes(verdict, mistake))
    findings = read_findings(found, len(verdict.case_set.mistakes))
    if not any(case.outcome.was_stopped for case in verdict.cases):
        findings = [finding for finding in findings if finding.kind != "endless"]
    if any(finding.name == LOCATED for finding in findings):
        # A known mistake that is only a symptom gives way, as does every other guess.
        causes = [_once_located(c) for c in causes if not (mistake and c.is_symptom)]
    causes += [cause for finding in findings for cause in _from_finding(verdict, finding)]
    return Diagnosis(verdict, causes, mistake)


def _from_outcomes(verdict: Verdict, mistake: RecordedMistake | None) -> Iterator[Cause]:
    cases, verdicts = verdict.case_set, verdict.cases
    if mistake:
        yield Cause(mistake.name, mistake.feedback, is_symptom=_is_vague(verdict))
    if verdict.packing:
        yield packing_cause(verdict.packing)
    if mistake or verdict.packing:
        return
    can_compare = not cases.referee and any(case.fault for case in verdicts)
    if can_compare and (known := with_a_second_slip(cases, verdicts)):
        yield from known
    elif error := error_cause(verdicts):
        yield error
    elif can_compare and (found := form_cause(cases, verdicts) or value_cause(cases, verdicts)):
        yield found
    if change := change_cause(verdicts):
        yield change


def _is_vague(verdict: Verdict) -> bool:
    """Return True for outcomes that many unlike slips give: an argument, or one plain result."""
    first, *others = (case.outcome for case in verdict.cases)
    is_constant = bool(others) and all(outcome.digest == first.digest for outcome in others)
    return is_constant and (first.digest == AN_ARGUMENT or not is_distinctive(first.value))


def _once_located(cause: Cause) -> Cause:
    """Drop a cause's guess at where the slip is, which could now only mislead."""
    is_guess = cause.is_symptom and cause.name != CHANGES_AN_ARGUMENT
    return replace(cause, question="") if is_guess else cause


def _from_finding(verdict: Verdict, finding: Finding) -> Iterator[Cause]:
    for mistake in (verdict.case_set.mistakes[number] for number in finding.mistakes):
        # What it says of the results is true only once the other slip is mended.
        yield Cause(mistake.name, f"{_TWO_SLIPS}\n{mistake.feedback}")
    changes = any(case.outcome.changed for case in verdict.cases)
    effect = "gives the right results" if changes else "passes every public check"
    yield Cause(finding.name, finding.told(effect))
