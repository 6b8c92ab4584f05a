"""Follow a session's reports, and know which step it was lost in. Nothing in them is trusted."""

import json
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from shared.execution.limits import Clock, Ending, Limits
from shared.execution.plans import Plan
from shared.execution.session import Job, Task
from shared.execution.slices import Fate
from shared.execution.statements import Statement

QUICK_SECONDS = 2  # for a statement, until an answer turns out to need it
STATEMENT_SECONDS = 30
DEMO_SECONDS = 60  # for a provided statement
STARTING_SECONDS = 120
# Past either, the rest of the notebook is given up but for its imports and definitions.
MAX_STOPPED_STATEMENTS = 10
QUICK_NOTEBOOK_SECONDS, NOTEBOOK_SECONDS = 30, 90
_LIGHT_SECONDS = 0.1


class GraderFault(RuntimeError):
    """A fault of ours or of the machine, and none of the student's."""


class Session(Protocol):
    """A process that is running a job."""

    def next_line(self, seconds: float) -> bytes | None:
        """None if the time is up, and an empty line if the process is gone."""

    def stop(self) -> Ending:
        """Ends it, and says how it had ended if it had."""


@dataclass(frozen=True)
class Performance:
    """What one task gave. If it was stopped, the results before that stand."""

    results: list[Any]
    ending: Ending | None
    limits: Limits


@dataclass
class Run:
    trace: dict[int, Fate] = field(default_factory=dict)
    performances: dict[str, Performance] = field(default_factory=dict)  # of the answers it made
    seconds: float = 0  # that the statements took in its last session


class _Lost(Exception):
    """The session gave no line, or not the one that was due."""

    def __init__(self, is_late: bool = False) -> None:
        self.is_late = is_late


class Progress:
    """How far one run has come, over all its sessions."""

    def __init__(
        self,
        clock: Clock,
        plan: Plan,
        tasks: list[Task],
        limits: Mapping[str, Limits],
        left_out: dict[int, Fate],
    ) -> None:
        self.clock, self.plan, self.tasks, self.limits = clock, plan, tasks, limits
        self.left_out = left_out
        self.run = Run()
        self.endless: dict[int, Fate] = {}  # statements that outlasted their whole limit
        most = QUICK_NOTEBOOK_SECONDS if plan.is_quick else NOTEBOOK_SECONDS
        self.notebook_seconds = min(most, 2 * clock.allowed(most))
        self._costs: dict[int, float] = {}
        self._spent = 0.0
        self._stops = 0
        self._has_given_up = False
        self._crashed: set[int | str] = set()

    def follow(self, session: Session, job: Job) -> None:
        try:
            first = _message(session, STARTING_SECONDS)
        except _Lost:
            raise GraderFault(f"A session did not start ({session.stop().value}).") from None
        if "ready" not in first:
            raise GraderFault(f"A session could not start: {first.get('fault')}")
        if self._follow_statements(session, job):
            for task in job.tasks:
                if not self._follow_task(session, task):
                    break

    def _follow_statements(self, session: Session, job: Job) -> bool:
        """Whether the session came through them."""
        statements = {statement.index: statement for statement in job.plan.statements}
        limits = self.limits[job.tasks[0].question]
        start, statement = time.monotonic(), None
        self.run.trace.clear()
        try:
            while "loaded" not in (message := _message(session, STATEMENT_SECONDS)):
                statement = statements[message["begin"]]
                limits = replace(limits, seconds=self._seconds_for(statement))
                self._follow_statement(session, statement, limits.seconds)
                if self._spent + time.monotonic() - start > self.notebook_seconds:
                    self._give_up()
                    return False
            self.run.seconds = time.monotonic() - start
            return True
        except (_Lost, LookupError, TypeError, AttributeError) as lost:
            ending = _ending(session, lost)
            self._spent += time.monotonic() - start
            if statement is None:
                raise GraderFault(f"A session ended too early ({ending.value}).") from None
            if not self._may_be_chance(ending, statement.index):
                self._stop(statement, ending, limits)
            return False

    def _follow_statement(self, session: Session, statement: Statement, seconds: float) -> None:
        start = time.monotonic()
        message = _message(session, seconds)
        self._costs[statement.index] = time.monotonic() - start
        bound = {str(name): bool(is_code) for name, is_code in message["bound"].items()}
        was_retried = statement.index in self.run.trace and self.run.trace[statement.index].error
        self.run.trace[statement.index] = Fate(bound, str(message["error"]), bool(was_retried))

    def _seconds_for(self, statement: Statement) -> float:
        if statement.is_provided:
            return self.clock.allowed(DEMO_SECONDS)
        is_brief = self.plan.is_quick and not statement.is_import
        return self.clock.allowed(QUICK_SECONDS if is_brief else STATEMENT_SECONDS)

    def _stop(self, statement: Statement, ending: Ending, limits: Limits) -> None:
        where = f"{statement.place.label}, line {statement.line}"
        fate = Fate(error=f"{where} was left out. {ending.explain(limits)}", ending=ending)
        self.left_out[statement.index] = fate
        if ending is Ending.TIME and limits.seconds >= STATEMENT_SECONDS:
            self.endless[statement.index] = fate
        self._stops += 1
        if self._stops % MAX_STOPPED_STATEMENTS == 0 or self._spent > self.notebook_seconds:
            self._give_up()

    def _give_up(self) -> None:
        """Keep only imports, definitions and what was quick. The second time, keep nothing."""
        for statement in self.plan.statements:
            is_light = self._costs.get(statement.index, math.inf) < _LIGHT_SECONDS
            if self._has_given_up or not (
                is_light or statement.is_import or statement.is_definition
            ):
                where = f"{statement.place.label}, line {statement.line}"
                error = f"{where} was left out: the notebook took too long, or crashed too often."
                self.left_out.setdefault(statement.index, Fate(error=error, ending=Ending.TIME))
        self._has_given_up, self._spent = True, 0.0

    def _follow_task(self, session: Session, task: Task) -> bool:
        """Whether the session came through it."""
        limits = self.limits[task.question]
        seconds = self.clock.allowed(limits.seconds)
        limits, deadline = replace(limits, seconds=seconds), time.monotonic() + seconds
        results: list[Any] = []
        ending = None
        try:
            is_found = _message(session, seconds)["found"]
            results.extend(_results(session, task.count if is_found else 0, deadline))
        except (_Lost, LookupError) as lost:
            is_found, ending = True, _ending(session, lost)
            if self._may_be_chance(ending, task.question):
                return False
        if is_found:
            self.run.performances[task.question] = Performance(results, ending, limits)
        self.tasks.remove(task)
        return ending is None

    def _may_be_chance(self, ending: Ending, step: int | str) -> bool:
        """The machine may kill a process too, so a crash counts when it comes a second time."""
        is_first = ending is Ending.CRASHED and step not in self._crashed
        self._crashed.add(step)
        return is_first


def _message(session: Session, seconds: float) -> dict[str, Any]:
    line = session.next_line(max(seconds, 0))
    try:
        message = json.loads(line or b"")
    except (ValueError, RecursionError):
        raise _Lost(is_late=line is None) from None
    if not isinstance(message, dict):
        raise _Lost
    return message


def _results(session: Session, count: int, deadline: float) -> Iterator[Any]:
    for _ in range(count):
        yield _message(session, deadline - time.monotonic())["result"]


def _ending(session: Session, lost: Exception) -> Ending:
    ending = session.stop()
    is_late = isinstance(lost, _Lost) and lost.is_late
    return Ending.TIME if is_late and ending in (Ending.CRASHED, Ending.FINISHED) else ending
