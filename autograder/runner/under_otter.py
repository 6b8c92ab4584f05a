"""What the otter test files of an autograder zip call, inside otter's kernel.

The cases, the comparison and the limits are the runner's. The confinement is not.
"""

import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from autograder.runner.forks import run_forked
from autograder.runner.grading import Grading
from autograder.runner.jobs import lent_functions, read_outcomes, write_outcomes
from autograder.runner.results import hidden_report
from shared.feedback.observe import observe
from shared.feedback.report import public_report
from shared.feedback.verdict import Verdict, judge

_hidden: dict[str, tuple[Verdict, bool]] = {}


def assert_public(question: str, names: Mapping[str, Any]) -> None:
    verdict = _run(question, "public", names, [])
    if not verdict.passed:
        raise AssertionError(public_report(_grading().cases(question), verdict))


def assert_hidden(question: str, check: str, names: Mapping[str, Any]) -> None:
    if question not in _hidden:
        tried = [(_run(question, "hidden", names, []), False)]
        if not tried[0][0].passed and (earlier := _grading().earlier(question)):
            tried.append((_run(question, "hidden", names, earlier), True))
        _hidden[question] = max(tried, key=lambda attempt: attempt[0].score(100))
    if not _hidden[question][0].earned[check]:
        raise AssertionError(hidden_report(*_hidden[question]))


@cache
def _grading() -> Grading:
    grading = Grading(Path(__file__).resolve().parents[2])
    if "torch" in grading.libraries:
        import autograder.runner.warm_torch  # noqa: F401
    return grading


def _run(question: str, audience: str, names: Mapping[str, Any], lent: list[str]) -> Verdict:
    grading = _grading()
    cases, limits = grading.cases(question, audience), grading.limits[question]
    if not callable(answer := names.get(question)):
        raise AssertionError(f"no function `{question}` is defined")
    with tempfile.TemporaryFile() as file:

        def work() -> None:
            references = lent_functions({name: grading.references[name] for name in lent})
            for function in (answer, *names.values()):
                scope = getattr(function, "__globals__", {})
                if scope.get("__name__") == "__main__" or function is answer:
                    scope.update(references)
            outcomes = (
                observe(answer, case.args, case.kwargs, cases.call, cases.trains)
                for case in cases.cases
            )
            write_outcomes(outcomes, file.fileno())

        ending = run_forked(work, limits)
        return judge(cases, read_outcomes(file, len(cases.cases), ending, limits))
