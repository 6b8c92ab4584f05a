"""Judge outcomes: what failed, which known mistake fits, and which checks earn points."""

import copy
import warnings
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from shared.feedback.cases import UNCHANGED, CaseSet, RecordedCase, RecordedMistake
from shared.feedback.compare import Difference, Tolerance, difference, form_difference
from shared.feedback.display import cut, show
from shared.feedback.observe import Function, Outcome
from shared.feedback.values import Opaque, to_plain

RUNS = "it runs without an error"
WRITTEN = "it is written"
STOPPED = "Stopped"  # the error of a case that the process did not live to answer


@dataclass(frozen=True)
class CaseVerdict:
    case: RecordedCase
    outcome: Outcome
    fault: Difference | None  # the first thing that is wrong with the result
    properties_held: frozenset[str] = frozenset()
    has_form: bool = False  # it ran, and gave the right type and shape

    @property
    def failure(self) -> Difference | None:
        if self.fault is None and self.outcome.changed:
            detail = f"`{self.outcome.changed}` is different after the call. Work on a copy."
            return Difference(f"it {UNCHANGED}", detail)
        return self.fault


@dataclass(frozen=True)
class Verdict:
    cases: list[CaseVerdict]
    earned: dict[str, bool]  # by check
    mistake: RecordedMistake | None = None
    trivial: bool = False

    @property
    def passed(self) -> bool:
        return all(self.earned.values())

    def score(self, points: float) -> float:
        pairs = zip(shares(points, len(self.earned)), self.earned.values(), strict=True)
        return round(sum(share for share, earned in pairs if earned), 2)


def shares(points: float, checks: int) -> list[float]:
    """`points` in near-equal whole cents, so that every grader adds up to the same score."""
    cents, extra = divmod(round(points * 100), checks)
    return [(cents + (index >= checks - extra)) / 100 for index in range(checks)]


def judge(cases: CaseSet, outcomes: list[Outcome]) -> Verdict:
    verdicts = [judge_case(cases, *pair) for pair in zip(cases.cases, outcomes, strict=True)]
    earned = dict.fromkeys(cases.checks, True)
    for verdict in verdicts:
        earned[verdict.case.name] &= verdict.fault is None
        earned[UNCHANGED] &= not verdict.outcome.changed
        for name in cases.properties:
            earned[name] &= name in verdict.properties_held
    if all(earned.values()):
        return Verdict(verdicts, earned)
    trivial = any(verdict.fault for verdict in verdicts) and _ignores_its_input(verdicts)
    if trivial or not any(held for name, held in earned.items() if name != UNCHANGED):
        earned = dict.fromkeys(earned, False)
    return Verdict(verdicts, earned, _only_match(cases, outcomes), trivial)


def judge_case(cases: CaseSet, case: RecordedCase, outcome: Outcome) -> CaseVerdict:
    """Existence, type, shape, each named property, then the value."""
    if outcome.error:
        claims = {
            "Unmet": "the result can be used",
            "NotImplementedError": WRITTEN,
            STOPPED: "it returns",
        }
        claim = claims.get(outcome.error, RUNS)
        return CaseVerdict(case, outcome, Difference(claim, outcome.detail))
    got, expected = outcome.value, case.expected
    # A free shape is judged through the view, but only of something that has one.
    has_form = cases.free_shape and got is not None and not isinstance(got, Opaque)
    if not has_form and (malformed := form_difference(got, expected)):
        return CaseVerdict(case, outcome, malformed)
    faults, held = [], set()
    for name, measure in cases.properties.items():
        if off := _differs(measure, got, expected, case, cases.tolerance):
            faults.append(Difference(name, off.detail))
        else:
            held.add(name)
    tolerance = cases.tolerance if case.radius is None else Tolerance(0.0, case.radius)
    fault = faults[0] if faults else _differs(cases.view, got, expected, case, tolerance)
    return CaseVerdict(case, outcome, fault, frozenset(held), has_form=True)


def _differs(
    measure: Function | None, got: Any, expected: Any, case: RecordedCase, tolerance: Tolerance
) -> Difference | None:
    if measure is None:
        return difference(got, expected, tolerance)
    label = measure.__name__.strip("_").replace("_", " ")
    wanted = measured(measure, expected, case)
    returned = f"it returned {cut(show(got), 300)}"
    try:
        seen = measured(measure, got, case)
    except Exception:  # the result may be anything at all
        unusable = f"{returned}\nits {label} cannot be computed"
        return form_difference(got, expected) or Difference("the result can be used", unusable)
    off = difference({label: seen}, {label: wanted}, tolerance)
    return off and Difference(off.claim, f"{returned}\n{off.detail}")


def measured(measure: Function, result: Any, case: RecordedCase) -> Any:
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return to_plain(measure(copy.deepcopy(result), *case.args, **case.kwargs))


def _ignores_its_input(verdicts: list[CaseVerdict]) -> bool:
    """Draws of one kind share their shapes, so one result for all of them is a constant."""
    digests = defaultdict(set)
    for verdict in verdicts:
        if not verdict.outcome.error:
            digests[verdict.case.name].add(verdict.outcome.digest)
    return bool(digests) and all(len(seen) == 1 for seen in digests.values())


def _only_match(cases: CaseSet, outcomes: list[Outcome]) -> RecordedMistake | None:
    # Any typo raises on every case, so errors alone identify nothing.
    if all(outcome.error and outcome.error != "Unmet" for outcome in outcomes):
        return None
    matches = [
        mistake
        for mistake in cases.mistakes
        if all(
            _same(cases, *triple)
            for triple in zip(cases.cases, outcomes, mistake.outcomes, strict=True)
        )
    ]
    return matches[0] if len(matches) == 1 else None


def _same(cases: CaseSet, case: RecordedCase, got: Outcome, recorded: Outcome) -> bool:
    if got.error != recorded.error or bool(got.changed) != bool(recorded.changed):
        return False
    if got.error:
        return got.error != "Unmet" or got.detail == recorded.detail
    tolerance = cases.tolerance if case.radius is None else Tolerance(0.0, case.radius)
    if difference(got.value, recorded.value, tolerance) is None:
        return True
    if cases.view is None or (not cases.free_shape and form_difference(got.value, recorded.value)):
        return False
    try:
        return _differs(cases.view, got.value, recorded.value, case, tolerance) is None
    except Exception:  # the mistake's own result has no view
        return False
