"""The supervisor: it holds the expected values, and never runs the student's code."""

import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from autograder.runner import results
from autograder.runner.forks import Limits
from autograder.runner.grading import Grading
from autograder.runner.intake import Submission, take_in
from autograder.runner.jobs import Job, inputs_only
from autograder.runner.results import Marks, Results
from autograder.runner.sandbox import Sandbox
from autograder.runner.upload import Refused
from shared.feedback.report import public_report
from shared.feedback.verdict import Verdict, judge
from shared.reading.plan import Plan

BUDGET_SECONDS = 450  # of Gradescope's 600
MIN_SECONDS = 2


def grade(
    upload: Path,
    grading: Grading,
    sandbox: Sandbox,
    save: Callable[[Results], None] = lambda so_far: None,
    budget: float = BUDGET_SECONDS,
) -> Results:
    """`save` gets the results after each step, so that whatever happens, points earned stand."""
    deadline = time.monotonic() + budget
    marks = None
    try:
        marks = Marks(grading, take_in(upload, grading), sandbox)
        runs = _Runs(marks.submission, grading, sandbox, deadline)
        written = [name for name, answer in marks.submission.answers.items() if not answer.missing]
        # All that is shown to the student is made before any hidden input exists in the worker.
        for name in written:
            marks.public[name] = runs.public(name)
        for name in written:
            save(results.failed("It was stopped before it had finished.", marks))
            marks.hidden[name] = runs.hidden(name)
        final = results.graded(marks)
    except Refused as refusal:
        final = results.refused(str(refusal))
    except Exception:
        final = results.failed(traceback.format_exc(), marks)
    save(final)
    return final


class _Runs:
    def __init__(
        self, submission: Submission, grading: Grading, sandbox: Sandbox, deadline: float
    ) -> None:
        self.submission = submission
        self.grading = grading
        self.sandbox = sandbox
        self.deadline = deadline
        self.failing = {name for name, answer in submission.answers.items() if answer.missing}
        self.jobs_left = sum(2 * len(a.own) + len(a.lent) for a in submission.answers.values())

    def public(self, name: str) -> tuple[bool, str]:
        own = self.submission.answers[name].own
        verdict, _ = self._best(name, "public", [(plan, False) for plan in own])
        earlier = self._failing_earlier(name)
        self.failing |= set() if verdict.passed else {name}
        return verdict.passed, public_report(self.grading.cases(name), verdict, earlier)

    def hidden(self, name: str) -> tuple[Verdict, bool]:
        """The best verdict, and whether it took the reference's earlier answers."""
        answer = self.submission.answers[name]
        attempts = [(plan, False) for plan in answer.own] + [(plan, True) for plan in answer.lent]
        if self._failing_earlier(name):  # it may be one that never ends
            attempts.sort(key=lambda attempt: not attempt[1])
        return self._best(name, "hidden", attempts)

    def _failing_earlier(self, name: str) -> list[str]:
        return [other for other in self._earlier_used(name) if other in self.failing]

    def _earlier_used(self, name: str) -> list[str]:
        own = self.submission.answers[name].own
        return [other for other in self.grading.earlier(name) if any(other in p.uses for p in own)]

    def _best(
        self, name: str, audience: str, attempts: Iterable[tuple[Plan, bool]]
    ) -> tuple[Verdict, bool]:
        cases = self.grading.cases(name, audience)
        tried: list[tuple[Verdict, Plan, bool]] = []
        for plan, is_lent in attempts:
            if not (tried and tried[-1][0].passed):
                lent = self._earlier_used(name) if is_lent else []
                job = Job(
                    plan=plan,
                    inputs=inputs_only(cases),
                    checks_source=self.grading.checks_source,
                    files=self.submission.files,
                    absent=self.submission.answers[name].absent,
                    lent={other: self.grading.references[other] for other in lent},
                )
                outcomes = self.sandbox.run(job, self._limits(name))
                tried.append((judge(cases, outcomes), plan, is_lent))
            self.jobs_left -= 1
        verdict, _, is_lent = max(tried, key=lambda t: (t[0].score(100), t[1].is_whole))
        return verdict, is_lent

    def _limits(self, name: str) -> Limits:
        """Twice an even share of the time left: many endless answers leave some for the last."""
        limits = self.grading.limits[name]
        share = 2 * (self.deadline - time.monotonic()) / (self.jobs_left + 1)
        return replace(limits, seconds=min(limits.seconds, max(share, MIN_SECONDS)))
