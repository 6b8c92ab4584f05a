"""See from the reference what an answer's work is, where that is not a plain result.

It may be a figure, printed lines, changed arguments, yielded items or an object's behaviour.

A reference that draws and prints is judged by both. Printed lines are compared without the spaces
at their ends, and a list passes for yielded items.
"""

import copy
import inspect
import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from typing import Any

import numpy as np

from autograder.units import Case, Question
from shared.feedback import effects
from shared.feedback.behaviour import FIX_WEIGHTS, Step
from shared.feedback.cases import RecordedCase
from shared.feedback.observe import Function, digest_of, observe, quietly
from shared.feedback.plot_data import BlankAxes, Plot
from shared.feedback.tables import is_pandas
from shared.feedback.tensors import is_module, with_tensors

MODEL_METHODS = ("predict", "predict_proba", "transform")


def draws_a_figure(question: Question, case: Case) -> bool:
    """Return True if the reference's work is a figure, which it returns or leaves open."""
    if question.call or question.referee or case.steps or "matplotlib" not in sys.modules:
        return False
    value = observe(question.answer, case.args, case.kwargs).value
    parts = value if isinstance(value, list) else [value]
    if value is not None and not all(isinstance(part, Plot) for part in parts):
        return False
    if any(isinstance(argument, BlankAxes) for argument in [*case.args, *case.kwargs.values()]):
        return True
    return not observe(question.answer, case.args, case.kwargs, draws=True).error


def effect_of(question: Question, draws: bool) -> Function | None:
    """Return the call for a reference that yields, prints or only changes its arguments."""
    cases = [case for case in question.public.values() if isinstance(case, Case)]
    if question.referee or any(case.steps for case in cases):
        return None
    if inspect.isgeneratorfunction(question.answer):
        return effects.yielded_items
    outcomes = []
    with redirect_stdout(io.StringIO()) as printed:
        for case in cases:
            outcomes.append(observe(question.answer, case.args, case.kwargs, draws=draws))
            if outcomes[-1].value is not None and not draws:
                return None
    if draws:
        return effects.plots_and_printed_lines if printed.getvalue() else None
    if any(outcome.changed for outcome in outcomes):
        return effects.arguments_afterwards
    return effects.printed_lines if printed.getvalue() else None


def model_steps(question: Question, case: RecordedCase) -> Iterator[Step]:
    """Yield the steps of a model that has none: each usual method, on the first matrix it takes."""
    with quietly(draws=False):
        model = _made(question, case)
        matrices = [table for table in _data_in(case) if table.ndim == 2]
        for method in MODEL_METHODS:
            for matrix in matrices:
                with suppress(Exception):  # it has no such method, or these are not its features
                    getattr(model, method)(with_tensors(copy.deepcopy(matrix)))
                    yield Step(method, (matrix,))
                    break


def weight_steps(question: Question, case: RecordedCase) -> Iterator[Step]:
    """Yield the step that fixes the weights of a torch module, if they start at random.

    A function that is given data may have trained its module, so those weights are left alone.
    """
    may_train = not inspect.isclass(question.answer) and _data_in(case)
    if "torch" not in sys.modules or may_train:
        return
    with suppress(Exception), quietly(draws=False):  # recording the case names the error
        first = _made(question, case)
        if is_module(first) and digest_of(first) != digest_of(_made(question, case)):
            yield Step(FIX_WEIGHTS, is_compared=False)


def _made(question: Question, case: RecordedCase) -> Any:
    args, kwargs = with_tensors(copy.deepcopy((case.args, case.kwargs)))
    return question.answer(*args, **kwargs)


def _data_in(case: RecordedCase) -> list[Any]:
    inputs = [*case.args, *case.kwargs.values()]
    return [value for value in inputs if is_pandas(value) or isinstance(value, np.ndarray)]
