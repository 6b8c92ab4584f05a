"""See a plan through: whatever hangs or ends the process costs only itself.

A session that is lost in a statement is started again without that statement, and one that is
lost in an answer is started again for the answers after it.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace

from shared.execution.following import DEMO_SECONDS, GraderFault, Progress, Run, Session
from shared.execution.limits import Clock, Limits
from shared.execution.plans import Plan
from shared.execution.session import Job, Setting, Task
from shared.execution.slices import Fate

__all__ = ["GraderFault", "Runs", "Session"]

Launch = Callable[[Job, Limits], AbstractContextManager[Session]]


class Runs:
    """The runs of one upload, which share `budget` seconds."""

    def __init__(self, setting: Setting, launch: Launch, budget: float = math.inf) -> None:
        self.setting = setting
        self.launch = launch
        self.clock = Clock(budget)
        self._left_out: dict[Plan, dict[int, Fate]] = {}
        self._endless: dict[int, Fate] = {}  # no plan waits for these a second time

    def run(
        self, plan: Plan, tasks: list[Task], limits: Mapping[str, Limits], lent: dict[str, str]
    ) -> Run:
        left_out = self._left_out.setdefault(plan, {})
        left_out |= self._endless
        progress = Progress(self.clock, plan, list(tasks), limits, left_out)
        while progress.tasks:
            kept = tuple(s for s in plan.statements if s.index not in left_out)
            memory = limits[progress.tasks[0].question].memory_mb
            batch = [task for task in progress.tasks if limits[task.question].memory_mb == memory]
            job = Job(self.setting, replace(plan, statements=kept), batch, lent)
            seconds = progress.notebook_seconds + sum(limits[t.question].seconds for t in batch)
            with self.launch(job, Limits(seconds + DEMO_SECONDS, memory)) as session:
                progress.follow(session, job)
        progress.run.trace |= left_out
        self._endless |= progress.endless
        return progress.run

    def apart(self) -> "Runs":
        """For runs that must change no score: what they learn of the statements is not kept."""
        runs = Runs(self.setting, self.launch, self.clock.left)
        runs._left_out = {plan: dict(fates) for plan, fates in self._left_out.items()}
        return runs
