"""Make answers that do no work, and so must earn nothing."""

import copy
from collections.abc import Iterator
from typing import Any

from autograder.units import Question
from shared.feedback.cases import CaseSet
from shared.feedback.display import show_call
from shared.feedback.observe import Function

CONSTANTS: list[Any] = [None, 0.0, 1.0, 0.5, float("nan"), [], ""]


def trivial_answers(question: Question, public: CaseSet) -> Iterator[tuple[str, Function]]:
    """Yield a label and a function for each constant, look-up table and argument handed back."""
    table: dict[str, Any] = {}
    counts = []
    has_steps = any(case.steps for case in public.cases)

    def remember(*args: Any, **kwargs: Any) -> Any:
        key = show_call("", args, kwargs)
        result = question.answer(*args, **kwargs)
        table[key] = copy.deepcopy(result) if has_steps else result  # the steps may change it
        counts.append(len(args))
        return result

    def look_up(*args: Any, **kwargs: Any) -> Any:
        return copy.copy(table.get(show_call("", args, kwargs), first_result))

    public.run(remember)
    typed = list(table.values())[: len(question.public)]
    first_result = next(iter(table.values()))
    if not question.referee:  # in a contest, a result that is replayed may be a fitted rule
        yield "a table of the public cases", look_up
        for number, result in enumerate(typed, 1):
            yield f"the result of public call {number}, always", _returning(result)
    for constant in CONSTANTS:
        yield f"the constant {constant!r}", _returning(constant)
    for position in range(min(counts)):
        yield f"argument {position + 1} handed back", _handing_back(position)


def _returning(constant: Any) -> Function:
    return lambda *args, **kwargs: constant


def _handing_back(position: int) -> Function:
    return lambda *args, **kwargs: args[position]
