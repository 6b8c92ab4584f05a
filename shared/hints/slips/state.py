"""The answer that is being searched, and how it does on the public cases as it stands."""

from shared.feedback.case_verdict import judge_case
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function
from shared.hints.causes.known import is_telling
from shared.hints.slips.edits.generate import MAX_COST, edits_of
from shared.hints.slips.edits.steps import HELPERS
from shared.hints.slips.program import Piece
from shared.hints.slips.trace import Trace, tracing
from shared.hints.slips.trials import Bench, Trial
from shared.time_limit import TooSlow, time_limit

LIKELY = 2.75  # the highest cost of an edit that is trusted on little evidence
QUICK_SECONDS = 0.01
CHECK_SECONDS = 0.2  # for one case


class Suspect:
    """Make one in a child process only: it changes the student's functions and names."""

    def __init__(self, cases: CaseSet, function: Function, pieces: list[Piece]) -> None:
        for piece in pieces:
            piece.function.__globals__.update(HELPERS)
        self.cases = cases
        self.function = function
        self.pieces = pieces
        self.bench = Bench(cases, function)
        self.before = self.bench.calibrate()
        self._telling = [is_telling(c.expected) and c.radius is None for c in cases.cases]
        # Most edits are ruled out by the first case, so it is a failing one, and a quick one.
        self.order = sorted(
            range(len(cases.cases)),
            key=lambda n: (self.before[n].is_right, not self.is_quick(n), not self._telling[n]),
        )
        self.failing = [number for number in self.order if not self.before[number].is_right]

    def is_quick(self, number: int) -> bool:
        return self.bench.seconds[number] < QUICK_SECONDS

    def evidence(self, numbers: list[int]) -> int:
        """How much it says when these cases come right. A word or a round number may by chance."""
        return sum(2 if self._telling[number] else 1 for number in numbers)

    def trace(self, watch_nans: bool = False) -> Trace:
        """Of the failing cases: an edit of code that they never reach cannot mend them."""
        with tracing(self.pieces, watch_nans) as trace:
            for number in self.failing or self.order:
                if self.is_quick(number) or not trace.sketches:
                    self.bench.read(number, patience=10)
        return trace

    def trials(self, max_cost: float = MAX_COST) -> list[Trial]:
        return [Trial(self.bench, edit) for edit in edits_of(self.pieces, self.trace(), max_cost)]

    def passes(self, trial: Trial) -> bool:
        return all(trial.read(number).is_right for number in self.order)

    def passes_the_checks(self, trial: Trial) -> bool:
        """Return True if an edit passes the real checks, which are slower and test properties."""
        try:
            for case in self.cases.cases:
                with trial.running(), time_limit(CHECK_SECONDS):
                    if judge_case(self.cases, case, self.cases.observe(self.function, case)).fault:
                        return False
        except TooSlow:
            return False
        return True
