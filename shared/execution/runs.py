"""See a run through, so that whatever hangs or ends its process costs only itself.

A process that is lost in a step is started again without that step, and one that is lost in an
answer is started again without that answer's trial. Nothing that a process reports is trusted.

Once a run is past its total, or ten steps were left out, only definitions and brief statements run.
"""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import psutil

from shared.execution.job import AT_THE_END, Job, Setting, Trial
from shared.execution.limits import Budget, ExitReason, GraderFault, Limits
from shared.execution.processes import LOOK_EVERY, Stopwatch
from shared.execution.statements import Statement, StatementKind

# In CPU seconds.
QUICK_STATEMENT_SECONDS = 2
CELL_SECONDS = 30  # in a full run; also for an import
PROVIDED_SECONDS = 60
QUICK_RUN_SECONDS, FULL_RUN_SECONDS = 30, 120
MAX_STOPPED_STEPS = 10
STARTING_SECONDS = 600  # by the clock
_BRIEF_SECONDS = 0.1


class Session(Protocol):
    """A process that is running a job."""

    def next_line(self, seconds: float) -> bytes | None:
        """Return its next report, None after `seconds` without one, or b"" if it is gone."""

    def processes(self) -> list[psutil.Process]:
        """Return the process, and all that it has started."""

    def stop(self) -> ExitReason:
        """End the process, and return how it had ended if it had."""


Launch = Callable[[Job, Limits], AbstractContextManager[Session]]


@dataclass(frozen=True)
class StatementResult:
    """What one step did."""

    defined: tuple[str, ...] = ()  # the answers that it made a function
    error: str = ""  # for the student
    error_type: str = ""
    lacked: str = ""  # the name of a NameError
    seconds: float = 0
    exit_reason: ExitReason | None = None  # if it was left out
    was_retried: bool = False  # it failed in its place, and this is how it went at the end

    @property
    def failed(self) -> bool:
        return bool(self.error) or self.was_retried


Trace = dict[Statement, StatementResult]


@dataclass(frozen=True)
class TrialResult:
    """What one trial gave. If it was stopped, the results before that stand."""

    reports: tuple[bytes, ...]  # a line of JSON for each result
    limits: Limits
    exit_reason: ExitReason | None = None

    @property
    def results(self) -> list[Any]:
        """Return the results, up to the first report that holds none."""
        results = []
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            for report in self.reports:
                results.append(json.loads(report)["result"])
        return results


@dataclass(eq=False)
class Run:
    """One way to run a notebook, with the steps that it has had to leave out."""

    steps_for: Callable[[list[str]], tuple[Statement, ...]]  # given the answers to try
    is_full: bool
    left_out: Trace = field(default_factory=dict)

    def seconds_for(self, step: Statement) -> float:
        if step.is_provided:
            return PROVIDED_SECONDS
        return (
            CELL_SECONDS
            if self.is_full or step.kind is StatementKind.IMPORT
            else QUICK_STATEMENT_SECONDS
        )


@dataclass(frozen=True)
class Runner:
    """Runs the notebook of one upload. `limits` are those of each question."""

    setting: Setting
    launch: Launch
    budget: Budget

    def run(
        self,
        run: Run,
        trials: list[Trial],
        limits: Mapping[str, Limits],
        lent: dict[str, str],
        last_cell: float = AT_THE_END,
    ) -> tuple[dict[Trial, TrialResult], Trace]:
        """Return the result of each trial whose answer the run defined, and of each step."""
        progress = _Progress(run, list(trials), limits, self.budget)
        while progress.waiting:
            memory = limits[progress.waiting[0].question].memory_mb
            batch = [t for t in progress.waiting if limits[t.question].memory_mb == memory]
            steps = run.steps_for([trial.question for trial in batch])
            steps = tuple(s for s in steps if s not in run.left_out and s.cell <= last_cell)
            job = Job(self.setting, steps, batch, not run.is_full, lent)
            seconds = FULL_RUN_SECONDS + PROVIDED_SECONDS
            seconds += 2 * sum(int(limits[trial.question].seconds) + 1 for trial in batch)
            with self.launch(job, Limits(seconds, memory)) as session:
                progress.follow(session, job)
        return progress.results, progress.trace | run.left_out


class _Lost(Exception):
    """The session passed a limit, is gone, or gave a report that was not due."""

    def __init__(self, limit: ExitReason | None = None) -> None:
        self.limit = limit


class _Progress:
    """How far one run has come, over all its sessions."""

    def __init__(
        self, run: Run, trials: list[Trial], limits: Mapping[str, Limits], budget: Budget
    ) -> None:
        self.run, self.waiting, self.limits, self.budget = run, trials, limits, budget
        self.results: dict[Trial, TrialResult] = {}
        self.trace: Trace = {}
        self._spent, self._stops, self._has_given_up = 0.0, 0, False
        self._crashed: set[Statement | Trial] = set()

    def follow(self, session: Session, job: Job) -> None:
        """Read a session's reports until it is done or lost."""
        _await_start(session)
        current: Statement | Trial | None = None
        seen: set[Statement] = set()
        limits, spent = self.limits[job.trials[0].question], self._spent
        watch = Stopwatch(session.processes, PROVIDED_SECONDS, STARTING_SECONDS)
        try:
            while "done" not in (message := _message(session, watch)):
                if "step" in message:
                    current = job.steps[message["step"]]
                    limits = replace(limits, seconds=self.run.seconds_for(current))
                else:
                    current = job.trials[message["trial"]]
                    limits = self.limits[current.question]
                watch = Stopwatch(session.processes, limits.seconds, self.budget.for_a_step())
                if isinstance(current, Trial):
                    self._follow_trial(session, watch, current)
                else:
                    result = _statement_result(_message(session, watch))
                    self.trace[current] = replace(result, was_retried=current in seen)
                    seen.add(current)
                    spent += result.seconds
                    if spent > self._most_seconds:
                        return self._give_up(job)
            self.waiting = [trial for trial in self.waiting if trial not in job.trials]
        except (_Lost, LookupError, TypeError, ValueError) as lost:
            reason = session.stop()
            if isinstance(lost, _Lost) and lost.limit:
                reason = lost.limit if reason in (ExitReason.CRASHED, ExitReason.EXITED) else reason
            if current is None:
                raise GraderFault(f"A session ended too early ({reason.value}).") from None
            self._blame(job, current, reason, limits)
        return None

    def _follow_trial(self, session: Session, watch: Stopwatch, trial: Trial) -> None:
        reports: list[bytes] = []
        try:
            while len(reports) < trial.count:
                reports.append(_line(session, watch))
        finally:
            self.results[trial] = TrialResult(tuple(reports), self.limits[trial.question])
        if trial.moment == AT_THE_END:  # nothing can redefine the answer now
            self.waiting.remove(trial)

    def _blame(
        self, job: Job, culprit: Statement | Trial, reason: ExitReason, limits: Limits
    ) -> None:
        if reason is ExitReason.CRASHED and culprit not in self._crashed:
            self._crashed.add(culprit)  # the machine may kill a process too, so try it again
        elif isinstance(culprit, Trial):
            self.results[culprit] = replace(self.results[culprit], exit_reason=reason)
            # An answer that hangs where it is defined would hang Run All, in its own check.
            has_hung = reason in (ExitReason.TIME, ExitReason.CLOCK)
            self.waiting = [
                trial
                for trial in self.waiting
                if trial is not culprit and not (has_hung and trial.question == culprit.question)
            ]
        else:
            self._leave_out(culprit, reason, reason.explain(limits))
            self._stops += 1
            self._spent += limits.seconds if reason is ExitReason.TIME else 0
            if self._stops % MAX_STOPPED_STEPS == 0 or self._spent > self._most_seconds:
                self._give_up(job)

    @property
    def _most_seconds(self) -> float:
        return FULL_RUN_SECONDS if self.run.is_full else QUICK_RUN_SECONDS

    def _give_up(self, job: Job) -> None:
        """Keep only the imports, the definitions and what was brief. The second time, nothing."""
        for step in job.steps:
            was_brief = step in self.trace and self.trace[step].seconds < _BRIEF_SECONDS
            is_kept = (
                was_brief
                or step.is_definition
                or step.defines
                or step.kind is StatementKind.CONSTANT
            )
            if step not in self.run.left_out and (self._has_given_up or not is_kept):
                cause = "The notebook took too long, or crashed too often."
                self._leave_out(step, ExitReason.TIME, cause)
        self._has_given_up, self._spent = True, 0.0

    def _leave_out(self, step: Statement, reason: ExitReason, cause: str) -> None:
        error = f"{step.label}, line {step.line} was left out. {cause}"
        self.run.left_out[step] = StatementResult(error=error, exit_reason=reason)


def _await_start(session: Session) -> None:
    line = session.next_line(STARTING_SECONDS)
    if not line:
        raise GraderFault(f"A session did not start ({session.stop().value}).")
    if fault := json.loads(line).get("fault"):
        raise GraderFault(f"A session could not start: {fault}")


def _line(session: Session, watch: Stopwatch) -> bytes:
    while (line := session.next_line(LOOK_EVERY)) is None:
        if limit := watch.look():
            raise _Lost(limit)
    if time.monotonic() > watch.deadline:  # code that reports without pause is never looked at
        raise _Lost(ExitReason.CLOCK)
    if not line:
        raise _Lost
    return line


def _message(session: Session, watch: Stopwatch) -> dict[str, Any]:
    try:
        return dict(json.loads(_line(session, watch)))
    except RecursionError:
        raise _Lost from None


def _statement_result(message: dict[str, Any]) -> StatementResult:
    error, error_type, lacked = (str(message[key]) for key in ("error", "error_type", "lacked"))
    defined = tuple(map(str, message["defined"]))
    return StatementResult(defined, error, error_type, lacked, max(0.0, float(message["seconds"])))
