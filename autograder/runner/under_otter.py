"""What the otter test files of an autograder zip call, inside otter's kernel.

The cases, the comparison and the limits are the runner's. The confinement is not.

Otter runs the notebook its own way, before any code of ours.
"""

import tempfile
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from autograder.runner.forks import run_forked
from autograder.runner.grading import Grading
from autograder.runner.truths import credits_of, truth_for
from autograder.runner.warm import warm_ups
from shared.execution.examine import outcomes_of
from shared.execution.job import lent_functions, reporter, seed_libraries
from shared.execution.runs import TrialResult
from shared.feedback.value_form import Stated, check_form
from shared.feedback.verdict import Verdict, judge
from shared.hints import diagnose

_hidden: dict[str, tuple[Verdict, bool]] = {}


def assert_public(question: str, names: Mapping[str, Any]) -> None:
    """Fail unless the answer passes its public checks."""
    verdict = _run(question, "public", names, [])
    if not verdict.passed:
        raise AssertionError(diagnose(verdict).public_report())


def assert_hidden(question: str, check: str, names: Mapping[str, Any], credit: float = 1.0) -> None:
    """Fail unless the answer earns at least `credit` of this check's share."""
    if question not in _hidden:
        tried = [(_run(question, "hidden", names, []), False)]
        if not tried[0][0].passed and (earlier := _grading().earlier(question)):
            tried.append((_run(question, "hidden", names, earlier), True))
        _hidden[question] = max(tried, key=lambda attempt: attempt[0].score(100))
    if _hidden[question][0].credit(check) < credit:
        verdict, lent = _hidden[question]
        raise AssertionError(diagnose(verdict).hidden_report(lent))


def assert_form(question: str, names: Mapping[str, Any]) -> None:
    """Fail unless a value has its form, and findings the code of the id's data set."""
    stated = Stated.read(question, names)
    truth = truth_for(_grading(), question, stated)
    checked = check_form(_grading().values[question], stated, truth.code if truth else None)
    if not checked.passed:
        raise AssertionError(checked.report)


def assert_part(question: str, key: str, names: Mapping[str, Any], credit: float) -> None:
    """Fail unless this part of a value earns at least `credit` of its share."""
    if credits_of(_grading(), question, Stated.read(question, names))[key] < credit:
        raise AssertionError("It is not.")


@cache
def _grading() -> Grading:
    grading = Grading(Path(__file__).resolve().parents[2])
    for module in warm_ups(grading.libraries):
        import_module(module)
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
            report = reporter(file.fileno())
            seed_libraries()
            for case in cases.cases:
                report({"result": cases.observe(answer, case).to_json()})

        reason = run_forked(work, limits)
        file.seek(0)
        reports = tuple(line for line in file.readlines() if line.endswith(b"\n"))
    return judge(
        cases, outcomes_of(TrialResult(reports[: len(cases.cases)], limits, reason), cases)
    )
