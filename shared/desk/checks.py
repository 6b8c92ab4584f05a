"""Run the public checks on the functions that a notebook's kernel holds."""

from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from shared.desk.kernel import say
from shared.desk.values import check_value
from shared.feedback.debug_case import DebugCase, failing_example
from shared.feedback.suite import Suite, kit_folder
from shared.feedback.verdict import Verdict, judge
from shared.hints import diagnose, search
from shared.time_limit import TooSlow, time_limit

SECONDS = 30  # of CPU time for one question's cases, unless the course allows the grader more


class PublicChecks:
    """Runs a unit's public cases on the functions among `names`, and remembers the results."""

    def __init__(self, suite: Suite, names: Mapping[str, Any]) -> None:
        self.suite = suite
        self.names = names
        self.failing: set[str] = set()  # as each was last tried
        self._last_shown: dict[str, str] = {}  # the name of a case, by question
        self._endless: dict[str, object] = {}
        self._limits = suite.read("unit.json").get("limits", {})

    def verdict(self, question: str) -> Verdict | None:
        """Run a question's cases. Return None if it has no function yet, or that does not end."""
        if question not in self.suite.answers:
            raise ValueError(
                f"No question is called {question!r}. They are: {', '.join(self.suite.answers)}"
            )
        self.failing.add(question)
        function = self.names.get(question)
        if not callable(function) or self._endless.get(question) is function:
            return None
        cases = self.suite.cases(question)
        try:
            with time_limit(self._seconds(question)):
                outcomes = cases.run(function)
        except TooSlow:
            self._endless[question] = function
            return None
        verdict = judge(cases, outcomes)
        if verdict.passed:
            self.failing.remove(question)
        elif verdict.failed:
            self._last_shown[question] = verdict.failed[0].case.name
        return verdict

    def report(self, question: str, in_notebook: bool = False) -> tuple[bool, str]:
        """Return whether the answer passes, and what to tell its author."""
        if question in self.suite.values:
            checked = check_value(self.suite, question, self.names)
            return checked.passed, checked.report
        self._endless.pop(question, None)  # a helper of it may have been mended
        if (verdict := self.verdict(question)) is None:
            return False, f"{question}: {self._why_not_judged(question)}"
        cases, function = self.suite.cases(question), self.names[question]
        earlier = self.suite.earlier(question)
        used = set() if verdict.passed else set(_reached(function, self.names, set()))
        failing = [name for name in earlier if name in used and not self._passes(name)]
        diagnosis = diagnose(verdict)
        if in_notebook and diagnosis.needs_search and not failing:
            diagnosis = diagnose(verdict, search(function, cases, earlier))
        return verdict.passed, diagnosis.public_report(failing, debug=in_notebook)

    def example(self, question: str, case: str | None) -> DebugCase | None:
        """Return the named public case, or the one that the check showed when it last failed.

        An answer that never failed gets the smallest case, so that code which uses the result
        still runs. Return None, and say why, if there is no function to try.
        """
        if question in self.suite.values:
            say(f"{question} is a value, so it has no cases to try.")
            return None
        verdict = self.verdict(question)
        if not callable(function := self.names.get(question)):
            print(f"{question}: {self._why_not_judged(question)}")
            return None
        cases = self.suite.cases(question)
        if verdict and verdict.passed:
            say(f"{question} passes every public case, this one included.")
        smallest = min(cases.cases, key=lambda each: each.size).name
        return failing_example(cases, function, case or self._last_shown.get(question, smallest))

    def _passes(self, question: str) -> bool:
        self.verdict(question)
        return question not in self.failing

    def _seconds(self, question: str) -> float:
        return max(SECONDS, self._limits.get(question, {}).get("seconds", 0))

    def _why_not_judged(self, question: str) -> str:
        if question in self._endless:
            seconds = self._seconds(question)
            return f"it was stopped after {seconds:g} seconds. Does one of its loops never end?"
        if question in self.names:
            held = type(self.names[question]).__name__
            problem = f"the name now holds a {held}, not your function"
        else:
            problem = "it is not defined"
        return f"{problem}. Run the cell that defines `{question}`."


def assert_public(question: str, names: Mapping[str, Any]) -> None:
    """Raise AssertionError unless an answer passes. The otter test files call this."""
    passed, report = PublicChecks(Suite(kit_folder()), names).report(question)
    if not passed:
        raise AssertionError(report)


def _reached(function: Any, names: Mapping[str, Any], seen: set[str]) -> Iterator[str]:
    """Yield the notebook's names that a function or class uses, itself or through its helpers."""
    parts = vars(function).values() if isinstance(function, type) else [function]
    for part in (part for part in parts if isinstance(part, FunctionType)):
        codes = [part.__code__]
        for code in codes:
            codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
            for name in set(code.co_names) - seen:
                seen.add(name)
                yield name
                if getattr(names.get(name), "__module__", None) == part.__module__:
                    yield from _reached(names[name], names, seen)
