"""The answer that is being searched, and how it does on the public cases as it stands."""

from shared.feedback.case_verdict import judge_case
from shared.feedback.cases import CaseSet
from shared.feedback.observe import Function
from shared.hints.causes.known import is_distinctive
from shared.hints.slips.edits.generate import MAX_COST, edits_of
from shared.hints.slips.edits.steps import HELPERS
from shared.hints.slips.program import EditableFunction
from shared.hints.slips.trace import Trace, tracing
from shared.hints.slips.trials import EditTrial, TrialRunner
from shared.time_limit import TooSlow, time_limit

LIKELY = 2.75  # the highest cost of an edit that is trusted on little evidence
QUICK_SECONDS = 0.01
CHECK_SECONDS = 0.2  # for one case


class SearchState:
    """An answer under search. Make one only in a fork: it changes the student's functions."""

    def __init__(
        self, cases: CaseSet, function: Function, editables: list[EditableFunction]
    ) -> None:
        for editable in editables:
            editable.function.__globals__.update(HELPERS)
        self.cases = cases
        self.function = function
        self.editables = editables
        self.runner = TrialRunner(cases, function)
        self.before = self.runner.calibrate()
        self._distinctive = [is_distinctive(c.expected) and c.radius is None for c in cases.cases]
        # Most edits are ruled out by the first case, so it is a failing one, and a quick one.
        self.order = sorted(
            range(len(cases.cases)),
            key=lambda n: (self.before[n].is_right, not self.is_quick(n), not self._distinctive[n]),
        )
        self.failing = [number for number in self.order if not self.before[number].is_right]

    def is_quick(self, number: int) -> bool:
        """Return True if a case is quick enough to run for every edit."""
        return self.runner.seconds[number] < QUICK_SECONDS

    def evidence(self, numbers: list[int]) -> int:
        """Rate how much it says when these cases come right. A round number may by chance."""
        return sum(2 if self._distinctive[number] else 1 for number in numbers)

    def trace(self, watch_nans: bool = False) -> Trace:
        """Trace the failing cases: an edit of code that they never reach cannot mend them."""
        with tracing(self.editables, watch_nans) as trace:
            for number in self.failing or self.order:
                if self.is_quick(number) or not trace.summaries:
                    self.runner.run(number, time_factor=10)
        return trace

    def trials(self, max_cost: float = MAX_COST) -> list[EditTrial]:
        """Return a trial for each edit of the code as it now stands, cheapest first."""
        return [
            EditTrial(self.runner, edit)
            for edit in edits_of(self.editables, self.trace(), max_cost)
        ]

    def passes(self, trial: EditTrial) -> bool:
        """Return True if an edit gives the right result on every case."""
        return all(trial.run(number).is_right for number in self.order)

    def passes_the_checks(self, trial: EditTrial) -> bool:
        """Return True if an edit passes the real checks, which are slower and test properties."""
        try:
            for case in self.cases.cases:
                with trial.running(), time_limit(CHECK_SECONDS):
                    if judge_case(self.cases, case, self.cases.observe(self.function, case)).fault:
                        return False
        except TooSlow:
            return False
        return True
