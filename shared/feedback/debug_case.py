"""Hand a student a failing public case as real arguments, to try things on."""

import copy
from dataclasses import dataclass
from textwrap import indent
from typing import Any, NoReturn

from shared.feedback.cases import CaseSet, RecordedCase
from shared.feedback.display import cut, show
from shared.feedback.observe import Function, result_of
from shared.feedback.tables import Table
from shared.feedback.values import map_tables
from shared.feedback.verdict import judge


@dataclass(frozen=True, repr=False)
class DebugCase:
    """One public case. `args` and `kwargs` are what the check passes to your function."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    expected: Any
    _cases: CaseSet
    _case: RecordedCase
    _function: Function

    def run(self) -> Any:
        """Call your function on new copies of the arguments. Errors are raised, for `%debug`."""
        name = self._cases.question
        function = getattr(self._function, "__globals__", {}).get(name, self._function)
        args, kwargs = _arguments(self._cases, self._case)
        return function(*args, **kwargs)

    def __repr__(self) -> str:
        question = self._cases.question
        lines = [
            f'The case "{self.name}" of {question}:',
            indent(cut(self._case.shown, 1500), "  "),
            f"  expected: {cut(show(self._case.expected), 1500)}".rstrip(),
            "Its arguments are in .args and .kwargs, and .run() calls your function on them.",
        ]
        if self._cases.call or self._case.steps or self._cases.draws:
            lines.append("`.expected` is what the check measures after that call.")
        elif self._cases.view or self._case.radius is not None:
            lines.append("`.expected` is one right result. Others pass too.")
        return "\n".join(lines)


def failing_example(
    cases: CaseSet, function: Function, name: str | None = None
) -> DebugCase | None:
    """Return the smallest case that `function` fails, or the one with this `name`, or None."""
    if name is None:
        chosen = [v.case for v in judge(cases, cases.run(function)).cases if v.failure]
    elif not (chosen := [case for case in cases.cases if case.name == name]):
        names = ", ".join(f'"{case.name}"' for case in cases.cases)
        raise ValueError(f'{cases.question} has no case "{name}". Its cases are {names}.')
    if not chosen:
        return None
    case = min(chosen, key=lambda case: case.size)
    expected = map_tables(copy.deepcopy(case.expected), Table.to_pandas)
    return DebugCase(case.name, *_arguments(cases, case), expected, cases, case, function)


class _Called(BaseException):
    """The signal that ends a question's `call` at the moment that it calls the answer."""


def _arguments(cases: CaseSet, case: RecordedCase) -> tuple[tuple[Any, ...], dict[str, Any]]:
    def stop(*args: Any, **kwargs: Any) -> NoReturn:
        raise _Called(args, kwargs)

    try:
        result_of(stop, *copy.deepcopy((case.args, case.kwargs)), cases.call)
    except _Called as called:
        return called.args[0], called.args[1]
    raise ValueError(f'The case "{case.name}" never calls {cases.question}.')
