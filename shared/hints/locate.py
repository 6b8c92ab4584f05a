"""Locate the slip in a wrong answer. None of this changes a score.

`search` runs where the student's function lives, and gives plain data. `with_slip` turns that into
causes, and may run in a process that trusts nothing from the first.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from shared.feedback.case_verdict import STOPPED
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function, Outcome, quietly
from shared.feedback.verdict import Verdict, judge
from shared.hints.causes import Cause
from shared.hints.causes.outcomes import CHANGES_AN_ARGUMENT
from shared.hints.slips import clues
from shared.hints.slips.child import can_fork, last_from_child
from shared.hints.slips.findings import LOCATED, MAX_FINDINGS, Finding, Spot
from shared.hints.slips.program import pieces_of
from shared.hints.slips.search import hidden_findings, public_findings
from shared.hints.slips.suspect import Suspect

_APART_FROM_IT = "There seem to be two slips. With one of them mended, this would remain:"


def diagnose(cases: CaseSet, function: Function, settled: Collection[str] = ()) -> Verdict:
    """Run the public cases, judge them, and search the code if nothing else explains a failure."""
    verdict = judge(cases, cases.run(function))
    if not verdict.unexplained:
        return verdict
    return with_slip(cases, verdict, search(function, cases, settled))


def search(
    function: Function,
    public: CaseSet,
    settled: Collection[str] = (),
    hidden: CaseSet | None = None,
) -> list[Any]:
    """What the code shows, as JSON. Functions with a `settled` name are known to be right.

    With the inputs of the `hidden` cases, it is for an answer that passes the public ones, and
    gives the edits that still pass them, each with its outcomes for the grader to judge.
    """
    with suppress(Exception):  # the student's names may hold anything, and this is only an aid
        if not (pieces := pieces_of(function, settled)):
            return []
        if not can_fork():
            return [] if hidden else _as_json([*clues.unused(pieces, public)][:1])

        def work() -> Iterator[list[Any]]:
            with quietly(draws=False):
                suspect = Suspect(public, function, pieces)
                found = hidden_findings(suspect, hidden) if hidden else public_findings(suspect)
                yield from map(_as_json, found)

        return last_from_child(work) or []
    return []


def with_slip(cases: CaseSet, verdict: Verdict, found: Any, source: str | None = None) -> Verdict:
    """`verdict` with what `search` found among its causes.

    For hidden cases, pass the `source` that was uploaded: nothing else is then quoted.
    """
    try:
        findings = [Finding.from_json(data) for data in found[:MAX_FINDINGS]]
        if source is None:
            return replace(verdict, located=tuple(_public_causes(cases, verdict, findings[:3])))
        return replace(verdict, located=(*verdict.causes, *_hidden_causes(cases, findings, source)))
    except Exception:  # the student's code could have written `found`
        return verdict


def _as_json(findings: list[Finding]) -> list[Any]:
    return [asdict(finding) for finding in findings]


def _public_causes(cases: CaseSet, verdict: Verdict, findings: list[Finding]) -> Iterator[Cause]:
    outcomes = [case.outcome for case in verdict.cases]
    if not any(outcome.error in (STOPPED, "MemoryError") for outcome in outcomes):
        findings = [finding for finding in findings if finding.kind != "endless"]
    is_mended = any(finding.name == LOCATED for finding in findings)
    known = {mistake.name for mistake in cases.mistakes}
    changes = any(outcome.changed for outcome in outcomes)
    effect = "gives the right results" if changes else "passes every public check"
    for cause in verdict.causes:
        if not is_mended or not cause.is_symptom or cause.name == CHANGES_AN_ARGUMENT:
            yield cause
        elif verdict.mistake or cause.name not in known:  # one that fitted some cases gives way
            yield cause.without_its_question()
    for finding in findings:
        for mistake in (cases.mistakes[number] for number in finding.mistakes):
            # What it says of the results is true only once the other slip is mended.
            yield Cause(mistake.name, f"{_APART_FROM_IT}\n{mistake.feedback}")
        yield Cause(finding.name, finding.told(effect))


def _hidden_causes(cases: CaseSet, findings: list[Finding], source: str) -> Iterator[Cause]:
    lines = {line.strip() for line in source.splitlines()}
    for finding in findings:
        outcomes = [Outcome.from_json(data) for data in finding.outcomes]
        spot = finding.spots[0]
        if spot.line.strip() in lines and judge(cases, outcomes).passed:
            margin = len(spot.line) - len(spot.line.lstrip())
            start, end = max(spot.start - margin, 0), max(spot.end - margin, 0)
            quoted = Finding(finding.kind, [Spot("", 0, spot.line.strip(), start, end)])
            yield Cause(LOCATED, quoted.told("gets the hidden cases right too"))
            return
