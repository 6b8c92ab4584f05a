"""Find what each answer of a notebook earns.

An answer is tried at two moments, after the cell that last defines it and at the end of the
notebook, and the better score counts. The first makes later scratch work harmless, and the second
allows cells out of order.

That is done in a *quick run*: the student's statements without the demos, where an error costs one
statement. If an answer fails and the difference from Run All could be the cause, it is done again
in a *full run*: every cell, exactly as a kernel runs it.

A statement that lacked a name in the quick run is tried again at its end. The full run is spared
for an answer that uses only functions, imports and constants, and reads no file. Where the end, or
a full run, changes no result of the public cases, the hidden ones skip it.
"""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from shared.execution import differences
from shared.execution.job import AT_THE_END, Search, Trial
from shared.execution.limits import ExitReason, Limits
from shared.execution.program import Program
from shared.execution.runs import Run, Runner, Trace, TrialResult
from shared.feedback.cases import CaseSet
from shared.feedback.observe import CRASHED, OUT_OF_MEMORY, OUT_OF_TIME, Outcome
from shared.feedback.suite import Suite
from shared.feedback.verdict import Verdict, judge

SEARCH_SECONDS = 10  # of CPU time, for one answer
ALL_SEARCHES_SECONDS = 60  # by the clock, on top of the upload's budget
_TIMED_OUT = (ExitReason.TIME, ExitReason.CLOCK)


@dataclass(frozen=True)
class JudgedTrial:
    """One answer on one set of cases, at one moment of one run."""

    run: Run
    moment: float
    trace: Trace
    verdict: Verdict | None  # None if the run did not define the answer
    exit_reason: ExitReason | None = None
    is_lent: bool = False  # it was given the reference's earlier answers
    found: Any = ()  # by the search for slips
    reports: tuple[bytes, ...] = ()  # its results, as they were sent

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.passed

    @property
    def errors(self) -> list[Outcome]:
        cases = self.verdict.cases if self.verdict else []
        return [case.outcome for case in cases if case.outcome.raised]

    @property
    def rank(self) -> tuple[float, int, bool]:
        """Order attempts by score. Of equals, the best shows what the student's kernel would."""
        return self.verdict.score(100) if self.verdict else -1, -len(self.errors), self.run.is_full


class Examination:
    """Call `public` and `search` before `hidden`: no text from after a hidden case may be shown."""

    def __init__(
        self, program: Program, suite: Suite, limits: Mapping[str, Limits], runner: Runner
    ) -> None:
        self.program, self.suite, self.limits, self.runner = program, suite, limits, runner
        self.quick = Run(program.quick_run_for, is_full=False)
        self.full = Run(lambda answers: program.full_run, is_full=True)
        self.on_public: dict[str, JudgedTrial] = {}
        self.trace: Trace = {}  # of the quick run, from before any hidden case
        self._public_trials: dict[str, list[JudgedTrial]] = {}
        self.was_cut_short = False  # by the clock, so on a quicker machine it might have passed

    def public(self, questions: list[str]) -> dict[str, JudgedTrial]:
        """Return the best public attempt of these questions, and of earlier ones that they call."""
        self.runner.budget.reserve(1 / 2)
        called = {other for name in questions for other in self.program.earlier_called(name)}
        names = [name for name in self.suite.questions if name in called or name in questions]
        self.on_public = self._best(names, "public", {})
        return self.on_public

    def search(self, questions: list[str]) -> None:
        """Search these answers for their slips, and keep what is found with their attempts."""
        start = time.monotonic()
        limits = {name: replace(self.limits[name], seconds=SEARCH_SECONDS) for name in questions}
        for run in (self.quick, self.full):
            searches: list[Trial] = [
                self._search(name) for name in questions if self.on_public[name].run is run
            ]
            last_cell = self._last_cell(run, searches)
            for search, done in self.runner.run(run, searches, limits, {}, last_cell)[0].items():
                for result in done.results:
                    attempt = self.on_public[search.question]
                    self.on_public[search.question] = replace(attempt, found=result)
        self.runner.budget.deadline += min(time.monotonic() - start, ALL_SEARCHES_SECONDS)

    def hidden(self, questions: list[str], references: Mapping[str, str]) -> dict[str, JudgedTrial]:
        """Return the best hidden attempts, so that one mistake costs points once.

        An answer that fails is tried again with the references of the earlier ones that it calls.
        That goes in the notebook's order, so no answer runs after its own reference was lent.
        """
        self.runner.budget.reserve(0)
        # These may only have been waiting for an earlier answer that never ends.
        waited = [n for n in questions if self.on_public[n].exit_reason and self.failing_earlier(n)]
        best = self._best([name for name in questions if name not in waited], "hidden", {})
        for name in questions:
            lent = {other: references[other] for other in self.program.earlier_called(name)}
            if lent and not (name in best and best[name].passed):
                borrowed = self._best([name], "hidden", lent)[name]
                if name in waited and not borrowed.passed:
                    best |= self._best([name], "hidden", {})
                best[name] = max(best.get(name, borrowed), borrowed, key=lambda a: a.rank)
        return best

    def is_written(self, name: str) -> bool:
        """Return True if a run made `name` a function other than a stub."""
        attempt = self.on_public[name]
        definers = [step for step, result in attempt.trace.items() if name in result.defined]
        is_stub = all(name in step.stubs for step in definers)
        return attempt.passed or (attempt.verdict is not None and not is_stub)

    def failing_earlier(self, name: str) -> list[str]:
        """Return the earlier answers that `name` calls, and that fail their public checks."""
        earlier = (other for other in self.program.earlier_called(name) if other in self.on_public)
        return [other for other in earlier if not self.on_public[other].passed]

    def _best(
        self, names: list[str], audience: str, lent: dict[str, str]
    ) -> dict[str, JudgedTrial]:
        tried: dict[str, list[JudgedTrial]] = {name: [] for name in names}

        def attempt(run: Run, moments: list[tuple[str, float]]) -> None:
            for name, each in self._try(run, moments, audience, lent):
                tried[name].append(each)

        def is_open(name: str) -> bool:
            return not any(each.passed or each.exit_reason in _TIMED_OUT for each in tried[name])

        def is_worth_trying(name: str, run: Run) -> bool:
            return is_open(name) and not self._made_no_difference(name, run, tried[name][0])

        attempt(self.quick, [(name, self._moment_of(name)) for name in names])
        later = [
            name
            for name in names
            if is_worth_trying(name, self.quick) and self._may_change(name, tried[name][0])
        ]
        attempt(self.quick, [(name, AT_THE_END) for name in later])
        trace = self.trace | {s: r for each in tried.values() for s, r in each[-1].trace.items()}
        if audience == "public":
            self.trace, self._public_trials = trace, tried
        lost = {name: differences.lost_definition(self.program, trace, name) for name in names}
        # What the quick run tried is an older definition, and the last one needs what is not here.
        lacking = differences.lacking_a_package(trace)
        hopeless = {name for name in names if lost[name] in lacking}
        again = [
            name
            for name in names
            if name not in hopeless
            and (
                lost[name]
                or (is_worth_trying(name, self.full) and self._may_differ(name, tried[name], trace))
            )
        ]
        # A full run is slow, so one serves both moments.
        attempt(self.full, [(n, when) for n in again for when in (self._moment_of(n), AT_THE_END)])
        for name, attempts in tried.items():
            step, last = lost[name], attempts[-1]
            if name in hopeless:
                attempts[:] = [replace(last, verdict=None)]
            elif step and differences.is_defined_from(step.cell, last.trace, name):
                attempts[:] = [each for each in attempts if each.run is self.full]
        return {name: max(tried[name], key=lambda each: each.rank) for name in names}

    def _moment_of(self, name: str) -> float:
        """Return the last cell that is seen to define `name`. A job finds any later one itself."""
        definitions = self.program.definitions(name)
        return definitions[-1].cell if definitions else 0

    def _search(self, name: str) -> Search:
        cases = self.suite.read(f"{name}.public.json")
        return Search(name, self.on_public[name].moment, cases, self.suite.earlier(name))

    def _made_no_difference(self, name: str, run: Run, first: JudgedTrial) -> bool:
        """Return True if trying an answer again in `run` changed no result of its public cases.

        They have a case of each hidden kind, so the hidden cases are then spared that run. An
        error, or a wrong earlier answer, could have hidden a difference.
        """
        earliest, *others = self._public_trials.get(name) or [first]
        again = [each for each in others if each.run is run]
        if not again or first.errors or earliest.errors or self.failing_earlier(name):
            return False
        return all(each.reports == earliest.reports for each in again)

    def _last_cell(self, run: Run, trials: list[Trial]) -> float:
        """Return the cell after which `run` can stop, since the public run saw the rest.

        The investigation stands below the answers, and its scratch work may take a while.
        """
        if run.is_full or not self.trace or not trials:
            return AT_THE_END
        names = {trial.question for trial in trials}
        defining = [step.cell for step, done in self.trace.items() if names & set(done.defined)]
        last = max([*defining, *(trial.moment for trial in trials)])
        has_failures = any(done.failed for step, done in self.trace.items() if step.cell <= last)
        return AT_THE_END if has_failures else last

    def _may_change(self, name: str, first: JudgedTrial) -> bool:
        trace = self.trace | first.trace
        return bool(first.errors) or differences.may_change_after(
            first.moment, self.program, trace, name
        )

    def _may_differ(self, name: str, attempts: list[JudgedTrial], trace: Trace) -> bool:
        errors = "\n".join(outcome.detail for each in attempts for outcome in each.errors)
        # Python quotes a name that it lacks, however the name was looked up.
        return differences.may_differ(self.program, trace, name, re.findall(r"'(\w+)'", errors))

    def _try(
        self, run: Run, moments: list[tuple[str, float]], audience: str, lent: dict[str, str]
    ) -> list[tuple[str, JudgedTrial]]:
        trials = [Trial(name, when, _inputs(self.suite, name, audience)) for name, when in moments]
        last_cell = self._last_cell(run, trials)
        results, trace = self.runner.run(run, trials, self.limits, lent, last_cell)
        reasons = [each.exit_reason for each in results.values()]
        reasons += [each.exit_reason for each in trace.values()]
        self.was_cut_short |= ExitReason.CLOCK in reasons
        attempts = []
        for trial in trials:
            done = results.get(trial)
            verdict = _judged(self.suite, trial.question, audience, done) if done else None
            reason = done.exit_reason if done else None
            reports = done.reports if done else ()
            each = JudgedTrial(run, trial.moment, trace, verdict, reason, bool(lent), (), reports)
            attempts.append((trial.question, each))
        return attempts


def outcomes_of(done: TrialResult, cases: CaseSet) -> list[Outcome]:
    """Return an outcome for each case. The student's code could have written any of the results."""
    outcomes = []
    for result in done.results:
        try:
            outcome = Outcome.from_json(result)
        except Exception:
            break
        if outcome.error == OUT_OF_MEMORY:
            detail = f"{outcome.detail}\n{ExitReason.MEMORY.explain(done.limits)}"
            outcome = replace(outcome, detail=detail)
        outcomes.append(outcome)
    reason = done.exit_reason or ExitReason.CRASHED
    error = OUT_OF_MEMORY if reason is ExitReason.MEMORY else CRASHED
    error = OUT_OF_TIME if reason in _TIMED_OUT else error
    stopped = Outcome(error=error, detail=reason.explain(done.limits))
    return outcomes + [stopped] * (len(cases.cases) - len(outcomes))


@lru_cache(maxsize=128)
def _judged(suite: Suite, question: str, audience: str, done: TrialResult) -> Verdict:
    """Return the verdict on a trial. Right answers of a class mostly give the very same results."""
    cases = suite.cases(question, audience)
    return judge(cases, outcomes_of(done, cases))


@cache
def _inputs(suite: Suite, question: str, audience: str) -> dict[str, Any]:
    return suite.cases(question, audience).inputs_only().to_json()
