"""Judge an answer's outcomes: which checks hold, what they earn, and why the others fail."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from shared.feedback.case_verdict import RUNS, STOPPED, WRITTEN, CaseVerdict, judge_case, measured
from shared.feedback.cases import UNCHANGED, CaseSet, RecordedMistake
from shared.feedback.observe import AN_ARGUMENT, Outcome, digest_of
from shared.hints.causes import Cause
from shared.hints.causes.known import exact_mistake
from shared.hints.causes.outcomes import causes_of
from shared.hints.causes.repacking import mending_repacking

__all__ = ["RUNS", "STOPPED", "WRITTEN", "Verdict", "judge", "judge_case", "measured", "shares"]

PACKING_CREDIT = 0.75


@dataclass(frozen=True)
class Verdict:
    case_set: CaseSet = field(repr=False)
    cases: list[CaseVerdict]
    held: dict[str, bool]  # by check
    trivial: bool = False  # its results do not depend on the input
    packing: Cause | None = None  # set if the values are all right, and only packed wrongly
    located: tuple[Cause, ...] | None = None  # all the causes, once the code has been searched

    @property
    def passed(self) -> bool:
        return all(self.held.values())

    @property
    def earned(self) -> dict[str, bool]:
        """By check. Leaving the arguments alone earns nothing by itself."""
        did_work = any(held for name, held in self.held.items() if name != UNCHANGED)
        return self.held if did_work and not self.trivial else dict.fromkeys(self.held, False)

    @property
    def keeps_three_quarters(self) -> bool:
        share = sum(self.earned.values()) / len(self.earned)
        return self.packing is not None and share < PACKING_CREDIT

    def credit(self, check: str) -> float:
        """The part of this check's share that is earned."""
        return PACKING_CREDIT if self.keeps_three_quarters else float(self.earned[check])

    def score(self, points: float) -> float:
        pairs = zip(shares(points, len(self.held)), self.held, strict=True)
        return round(sum(share * self.credit(check) for share, check in pairs), 2)

    @cached_property
    def mistake(self) -> RecordedMistake | None:
        """The one known mistake that gives these very outcomes."""
        return None if self.passed else exact_mistake(self.case_set, self.cases)

    @cached_property
    def causes(self) -> list[Cause]:
        if self.located is not None:
            return list(self.located)
        if self.passed:
            return []
        return causes_of(self.case_set, self.cases, self.mistake, self.packing)

    @property
    def is_stub(self) -> bool:
        outcomes = [verdict.outcome for verdict in self.cases]
        return all(o.error == "NotImplementedError" and not o.error_kind for o in outcomes)

    @property
    def unexplained(self) -> bool:
        """Whether a search of the code could tell the student more."""
        if self.passed or self.is_stub or self.case_set.referee or self.located is not None:
            return False
        return not self.causes or any(cause.is_symptom for cause in self.causes)


def shares(points: float, checks: int) -> list[float]:
    """`points` in near-equal whole cents, so that every grader adds up to the same score."""
    cents, extra = divmod(round(points * 100), checks)
    return [(cents + (index >= checks - extra)) / 100 for index in range(checks)]


def judge(cases: CaseSet, outcomes: list[Outcome]) -> Verdict:
    verdicts = [judge_case(cases, *pair) for pair in zip(cases.cases, outcomes, strict=True)]
    held = dict.fromkeys(cases.checks, True)
    for verdict in verdicts:
        held[verdict.case.name] &= verdict.fault is None
        held[UNCHANGED] &= not verdict.outcome.changed
        for name in cases.properties:
            held[name] &= name in verdict.properties_held
    if cases.referee or not any(verdict.fault for verdict in verdicts):
        return Verdict(cases, verdicts, held)
    hands_back = all(outcome.digest == AN_ARGUMENT for outcome in outcomes)
    packing = mending_repacking(cases, verdicts) if held[UNCHANGED] and not hands_back else None
    return Verdict(cases, verdicts, held, _ignores_its_input(verdicts), packing)


def _ignores_its_input(verdicts: list[CaseVerdict]) -> bool:
    """Draws of one kind share their shapes, so one result for all of them is a constant.

    That shows nothing where the right result is the same too, as for the kind "a leap year".
    """
    got, expected = defaultdict(set), defaultdict(set)
    for verdict in verdicts:
        if not verdict.outcome.error:
            got[verdict.case.name].add(verdict.outcome.digest)
            expected[verdict.case.name].add(digest_of(verdict.case.expected))
    if not got or any(len(seen) > 1 for seen in got.values()):
        return False
    should_vary = 2 * sum(len(seen) > 1 for seen in expected.values()) > len(expected)
    return should_vary or len(set.union(*got.values())) == 1
