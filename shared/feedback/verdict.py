"""Score an answer from its outcomes.

A question's points are shared equally among its checks: each property, each kind of case, and that
the arguments are left unchanged. A kind with a weight counts that many times. A check is earned if
it holds on all its cases. An answer that ignores its input earns nothing, and right values in the
wrong packing keep three quarters.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from shared.feedback.case_verdict import CaseVerdict, judge_case
from shared.feedback.cases import UNCHANGED, CaseSet
from shared.feedback.observe import AN_ARGUMENT, Outcome, digest_of
from shared.feedback.partial_credit import PACKING_CREDIT, mending_repacking


@dataclass(frozen=True)
class Verdict:
    """How an answer did on all the public, or all the hidden, cases of its question."""

    case_set: CaseSet = field(repr=False)
    cases: list[CaseVerdict]
    held: dict[str, bool]  # by check
    trivial: bool = False  # its results do not depend on the input
    packing: str | None = None  # one of `packing.KINDS`, if that is all that is wrong

    @property
    def passed(self) -> bool:
        """Return True if every check holds."""
        return all(self.held.values())

    @property
    def failed(self) -> list[CaseVerdict]:
        """Return the cases that failed, in their order."""
        return [case for case in self.cases if case.failure]

    @property
    def passed_a_check(self) -> bool:
        """Return True if a check holds, other than that the arguments are unchanged."""
        return any(held for name, held in self.held.items() if name != UNCHANGED)

    @property
    def earned(self) -> dict[str, bool]:
        """Return whether each check is earned. Leaving arguments alone earns nothing by itself."""
        did_work = self.passed_a_check and not self.trivial
        return self.held if did_work else dict.fromkeys(self.held, False)

    @property
    def keeps_three_quarters(self) -> bool:
        """Return True if the credit for right values in the wrong packing beats what is earned."""
        weights = {check: self.case_set.weights.get(check, 1) for check in self.held}
        share = sum(weights[c] for c, earned in self.earned.items() if earned) / sum(
            weights.values()
        )
        return self.packing is not None and share < PACKING_CREDIT

    def credit(self, check: str) -> float:
        """Return the part of this check's share that is earned, from 0 to 1."""
        return PACKING_CREDIT if self.keeps_three_quarters else float(self.earned[check])

    def score(self, points: float) -> float:
        """Return what the answer earns of a question that is worth `points`."""
        shares = self.case_set.shares(points)
        return round(sum(share * self.credit(check) for check, share in shares.items()), 2)

    @property
    def is_stub(self) -> bool:
        """Return True if the answer is still the untouched stub."""
        return all(case.outcome.is_stub for case in self.cases)


def judge(cases: CaseSet, outcomes: list[Outcome]) -> Verdict:
    """Return the verdict on an answer's outcomes, which are one for each case, in order."""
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
    """Return True if the answer gives one result for all the draws of each kind.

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
