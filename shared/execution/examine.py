"""Find the best that each answer of a notebook does on a set of cases.

All answers are first tried after a quick Run All. One that fails there is tried without the
scratch work around it, and then after an exact Run All, with the demos that turn out to be needed.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from shared.execution import plans
from shared.execution.following import Performance, Run
from shared.execution.limits import Ending, Limits
from shared.execution.plans import Plan
from shared.execution.program import Program
from shared.execution.runs import Runs
from shared.execution.session import Calls, Search, Task
from shared.execution.slices import Slicer, Trace
from shared.feedback.cases import CaseSet
from shared.feedback.observe import CRASHED, OUT_OF_MEMORY, OUT_OF_TIME, Outcome
from shared.feedback.suite import Suite
from shared.feedback.verdict import Verdict, judge

SLOW_SECONDS = 1  # a notebook whose statements take longer is not run again where a slice will do
SEARCH_SECONDS = 10
MAX_EXACT_RUNS = 4
MAX_SECONDS_OF_SEARCH = 60
_LACKS_SOMETHING = {
    *("NameError", "UndefinedVariableError", "KeyError", "AttributeError"),
    *("FileNotFoundError", "OSError", "ImportError", "ModuleNotFoundError"),
}


@dataclass(frozen=True)
class Attempt:
    """One answer on one set of cases, after one plan."""

    plan: Plan
    trace: Trace
    verdict: Verdict | None  # None if the plan made no such function
    ending: Ending | None = None  # of its process, if it was stopped
    is_lent: bool = False  # it was given the reference's earlier answers
    found: Any = ()  # by the search for slips

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.passed

    @property
    def errors(self) -> list[Outcome]:
        cases = self.verdict.cases if self.verdict else []
        return [case.outcome for case in cases if case.outcome.error not in ("", "Unmet")]

    @property
    def lacking(self) -> str:
        """The first error that says that something is not there: a name, key, file or module."""
        errors = (outcome.detail for outcome in self.errors if outcome.error in _LACKS_SOMETHING)
        return next(errors, "")


class Examination:
    """Call `public` once, before `hidden`: no text from after a hidden case may reach a student."""

    def __init__(
        self, program: Program, suite: Suite, limits: Mapping[str, Limits], runs: Runs
    ) -> None:
        self.program, self.suite, self.limits, self.runs = program, suite, limits, runs
        self.quick = plans.quick_run_all(program)
        self.slicer = Slicer(program, {})
        self.on_public: dict[str, Attempt] = {}
        self._first_run: Run | None = None
        self._seconds_of_search = 0.0

    def public(self, questions: list[str]) -> dict[str, Attempt]:
        """Of these questions, and of the earlier ones that they call."""
        self.runs.clock.reserve(1 / 2)
        self.on_public = self._best(questions, "public")
        called = {other for name in questions for other in self.earlier_called(name)}
        others = [name for name in self.suite.questions if name in called - set(questions)]
        self.on_public |= self._best(others, "public")
        return self.on_public

    def hidden(self, questions: list[str], references: Mapping[str, str]) -> dict[str, Attempt]:
        """An answer that fails is tried again with the references of the earlier ones it calls.

        That goes in the notebook's order, so no answer runs after its own reference was lent.
        """
        self.runs.clock.reserve(0)
        # These may only have been waiting for an earlier answer that never ends.
        waited = [n for n in questions if self.on_public[n].ending and self.failing_earlier(n)]
        own = [name for name in questions if name not in waited]
        best = self._best(sorted(own, key=lambda name: not self.on_public[name].passed), "hidden")
        for name in questions:
            earlier = self.earlier_called(name)
            if earlier and not (name in best and best[name].passed):
                lent = {other: references[other] for other in earlier}
                best[name] = self._best_when_lent(name, lent, best.get(name))
        return best

    def search(self, attempts: Mapping[str, Attempt], audience: str) -> dict[str, Any]:
        """What the search for slips finds in each. It takes none of the questions' time."""
        found: dict[str, Any] = {}
        start = time.monotonic()
        for plan, names in _by_plan({name: a.plan for name, a in attempts.items()}).items():
            if self._seconds_of_search + time.monotonic() - start < MAX_SECONDS_OF_SEARCH:
                tasks: list[Task] = [_search(self.suite, name, audience) for name in names]
                limits = {n: replace(self.limits[n], seconds=SEARCH_SECONDS) for n in names}
                done = self.runs.apart().run(plan, tasks, limits, {}).performances
                found |= {name: each.results[0] for name, each in done.items() if each.results}
        self._seconds_of_search += time.monotonic() - start
        self.runs.clock.deadline += time.monotonic() - start
        return found

    def is_written(self, name: str) -> bool:
        """Whether a run made a function of this name that is not the untouched stub."""
        binders = self.slicer.binders(name)
        is_stub = bool(binders) and all(statement.is_stub for statement in binders)
        attempt = self.on_public[name]
        return attempt.passed or (attempt.verdict is not None and not is_stub)

    def earlier_called(self, name: str) -> list[str]:
        called = self.slicer.answers_called(name)
        return [other for other in self.suite.earlier(name) if other in called]

    def failing_earlier(self, name: str) -> list[str]:
        earlier = (other for other in self.earlier_called(name) if other in self.on_public)
        return [other for other in earlier if not self.on_public[other].passed]

    def _best_when_lent(self, name: str, lent: dict[str, str], own: Attempt | None) -> Attempt:
        if own and not self.failing_earlier(name):  # so the plan was not misled by one of those
            borrowed = self._try(own.plan, [name], "hidden", lent)[name]
            return max(own, borrowed, key=lambda attempt: (_merit(attempt), -len(attempt.errors)))
        borrowed = self._best([name], "hidden", lent)[name]
        if borrowed.passed:
            return borrowed
        return max(borrowed, own or self._best([name], "hidden")[name], key=_merit)

    def _best(
        self, names: list[str], audience: str, lent: dict[str, str] | None = None
    ) -> dict[str, Attempt]:
        tried: dict[str, list[Attempt]] = {name: [] for name in names}
        stages: list[Callable[[str, list[Attempt]], Iterable[Plan]]]
        stages = [self._likeliest, self._quick, self._patient, self._lenient]
        stages += [self._exact, self._strict]
        for stage in stages:
            while proposed := self._untried(stage, tried):
                for plan, group in _by_plan(proposed).items():
                    for name, attempt in self._try(plan, group, audience, lent or {}).items():
                        tried[name].append(attempt)
        return {name: max(attempts, key=self._rank) for name, attempts in tried.items()}

    @staticmethod
    def _untried(
        stage: Callable[[str, list[Attempt]], Iterable[Plan]], tried: dict[str, list[Attempt]]
    ) -> dict[str, Plan]:
        """The next plan for each answer that has not passed yet."""
        proposed = {}
        for name, attempts in tried.items():
            if not any(attempt.passed for attempt in attempts):
                done = [attempt.plan for attempt in attempts]
                if plan := next((p for p in stage(name, attempts) if p not in done), None):
                    proposed[name] = plan
        return proposed

    def _likeliest(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        known = self.on_public.get(name)
        if known is None or self._first_run is None:
            return []
        if known.plan == self.quick and self._first_run.seconds > SLOW_SECONDS and known.passed:
            return plans.lenient_plans(self.slicer, name)[:1]
        return [known.plan]

    def _quick(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        return [] if _has_hung(attempts) else [self.quick]

    def _patient(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        """One run for all the answers that need something slow, so that it is waited for once."""
        is_wanted = plans.needs_what_was_left_out(self.slicer, name) and not _has_hung(attempts)
        return [plans.answers_only(self.slicer)] if is_wanted else []

    def _lenient(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        if all(statement.is_stub for statement in self.slicer.binders(name)):
            return []
        if _has_hung(attempts) and not plans.has_reused_names(self.slicer, name):
            return []
        return plans.lenient_plans(self.slicer, name)

    def _exact(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        lacking = max(attempts, key=self._rank).lacking
        if not plans.may_differ_when_exact(self.slicer, name, lacking):
            return []
        if sum(attempt.plan.is_exact for attempt in attempts) == MAX_EXACT_RUNS:
            return []
        errors = [attempt.lacking for attempt in attempts]
        errors += [fate.error for attempt in attempts for fate in attempt.trace.values()]
        wanted = plans.demo_names_in("\n".join(errors), self.program)
        return [plans.exact_run_all(self.slicer, sorted(wanted))]

    def _strict(self, name: str, attempts: list[Attempt]) -> list[Plan]:
        """An import that fails here may have failed for the student too, and ended its cell."""
        exact = [attempt for attempt in attempts if attempt.plan.is_exact][-1:]
        doubtful = (a.plan for a in exact if plans.went_on_after_an_import(a.plan, a.trace))
        return [replace(plan, excuses_imports=False) for plan in doubtful]

    def _try(
        self, plan: Plan, names: list[str], audience: str, lent: dict[str, str]
    ) -> dict[str, Attempt]:
        tasks: list[Task] = [Calls(name, _inputs(self.suite, name, audience)) for name in names]
        run = self.runs.run(plan, tasks, self.limits, lent)
        if self._first_run is None:
            self._first_run, self.slicer = run, Slicer(self.program, run.trace)
        attempts = {}
        for name in names:
            cases, done = self.suite.cases(name, audience), run.performances.get(name)
            if plans.missed_a_definition(plan, run.trace, self.program, name):
                done = None  # what ran is an older one
            verdict = judge(cases, outcomes_of(done, cases)) if done else None
            ending = done.ending if done else None
            attempts[name] = Attempt(plan, run.trace, verdict, ending, bool(lent))
        return attempts

    def _rank(self, attempt: Attempt) -> tuple[Any, ...]:
        """Of two with one score, the one that the student would see in their own kernel."""
        missed = plans.demo_names_in(attempt.lacking, self.program)
        is_run_all = attempt.plan.is_exact or attempt.plan == self.quick
        return _merit(attempt), not missed, -len(attempt.errors), is_run_all, attempt.plan.is_exact


def outcomes_of(performance: Performance, cases: CaseSet) -> list[Outcome]:
    """One for each case. The student's code could have written any of them."""
    outcomes, limits = [], performance.limits
    for result in performance.results:
        try:
            outcome = Outcome.from_json(result)
        except Exception:
            break
        if outcome.error == "MemoryError":
            outcome = replace(outcome, detail=f"{outcome.detail}\n{Ending.MEMORY.explain(limits)}")
        outcomes.append(outcome)
    ending = performance.ending or Ending.CRASHED
    error = {Ending.TIME: OUT_OF_TIME, Ending.MEMORY: OUT_OF_MEMORY}.get(ending, CRASHED)
    stopped = Outcome(error=error, detail=ending.explain(limits))
    return outcomes + [stopped] * (len(cases.cases) - len(outcomes))


def _merit(attempt: Attempt) -> float:
    return attempt.verdict.score(100) if attempt.verdict else -1


def _has_hung(attempts: list[Attempt]) -> bool:
    return any(attempt.ending is Ending.TIME for attempt in attempts)


def _by_plan(proposed: Mapping[str, Plan]) -> dict[Plan, list[str]]:
    groups = defaultdict(list)
    for name, plan in proposed.items():
        groups[plan].append(name)
    return groups


@cache
def _inputs(suite: Suite, question: str, audience: str) -> dict[str, Any]:
    return suite.cases(question, audience).inputs_only().to_json()


def _search(suite: Suite, question: str, audience: str) -> Search:
    hidden = _inputs(suite, question, audience) if audience == "hidden" else None
    return Search(question, suite.read(f"{question}.public.json"), suite.earlier(question), hidden)
