"""Run the reference and the known mistakes on a question's cases, and keep the results."""

import ast
import copy
import hashlib
import inspect
import io
import json
import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from autograder.errors import FairlabError
from autograder.units import Case, Question
from autograder.units.importing import authored_code
from autograder.units.unit import Unit
from shared.feedback.behaviour import Step, labels
from shared.feedback.case_verdict import measured
from shared.feedback.cases import CaseSet, RecordedCase, RecordedMistake
from shared.feedback.display import show_call
from shared.feedback.effects import arguments_afterwards, printed_lines, yielded_items
from shared.feedback.observe import Function, Outcome, observe, quietly
from shared.feedback.plot_data import BlankAxes, Plot
from shared.feedback.suite import load_checks
from shared.feedback.tables import Order, is_pandas
from shared.feedback.values import Opaque, encode, holds_a_table, to_plain, without_labels
from shared.feedback.verdict import judge

PUBLIC_DECIMALS = 10
MODEL_METHODS = ("predict", "predict_proba", "transform")
_UNSTEADY = "If it is random, give it a seed or a `random_state`, or use `Case(...).within(...)`."


def hidden_cases(unit: Unit, question: Question, seed: str) -> list[tuple[str, Case]]:
    """Each draw has a generator of its own, so adding a case changes no other."""
    cases = []
    for kind in question.hidden:
        for draw in range(kind.draws):
            key = json.dumps([seed, unit.name, question.name, kind.name, draw]).encode()
            rng = np.random.default_rng(int.from_bytes(hashlib.sha256(key).digest(), "big"))
            with authored_code(f'drawing "{kind.name}" for {question.name}'):
                cases.append((kind.name, kind.draw(rng)))
    return cases


def record_reference(unit: Unit, question: Question, cases: list[tuple[str, Case]]) -> CaseSet:
    if not cases:
        _fail(question.place, question, "needs at least one public and one hidden case.")
    for name, case in cases:
        if not isinstance(case, Case):
            problem = f'has a {type(case).__name__} for the case "{name}". Write `Case(...)`.'
            _fail(question.place, question, problem)
    draws = _draws(question, cases[0][1])
    empty = CaseSet(
        question=question.name,
        cases=[],
        properties={item.name: item.measure for item in question.properties},
        call=question.call or (None if draws else _effect(question)),
        view=question.view,
        free_shape=question.free_shape,
        trains=question.trains,
        tolerance=question.tolerance,
        hint=question.hint,
        order=Order(question.row_order, question.column_order),
        draws=draws,
        referee=question.referee,
    )
    recorded = [_record_case(unit, question, empty, *case) for case in cases]
    if not question.call:
        giving = {s.name for case in recorded for s in case.steps if s.is_compared}
        places = (case.place for _, case in cases)
        recorded = [
            _settled(question, *pair, giving) for pair in zip(recorded, places, strict=True)
        ]
    return _as_right_answers_give_it(question, replace(empty, cases=recorded))


def record_public(unit: Unit, question: Question) -> CaseSet:
    cases = record_reference(unit, question, list(question.public.items()))
    shown = [replace(case, shown=_call_as_text(question, cases, case)) for case in cases.cases]
    cases = replace(cases, cases=shown, needed=_needed(question))
    return _finished(unit, question, cases, PUBLIC_DECIMALS)


def record_hidden(unit: Unit, question: Question) -> CaseSet:
    cases = hidden_cases(unit, question, unit.course.settings.seed)
    return _finished(unit, question, record_reference(unit, question, cases), None)


def _draws(question: Question, case: Case) -> bool:
    """Whether the answer's work is a figure, which it returns or leaves open."""
    if question.call or question.referee or case.steps or "matplotlib" not in sys.modules:
        return False
    value = observe(question.answer, case.args, case.kwargs).value
    parts = value if isinstance(value, list) else [value]
    if value is not None and not all(isinstance(part, Plot) for part in parts):
        return False
    if any(isinstance(argument, BlankAxes) for argument in [*case.args, *case.kwargs.values()]):
        return True
    return not observe(question.answer, case.args, case.kwargs, draws=True).error


def _effect(question: Question) -> Function | None:
    """The call for a reference that yields, or that only changes its arguments or prints."""
    cases = [case for case in question.public.values() if isinstance(case, Case)]
    if question.referee or any(case.steps for case in cases):
        return None
    if inspect.isgeneratorfunction(question.answer):
        return yielded_items
    outcomes = []
    with redirect_stdout(io.StringIO()) as printed:
        for case in cases:
            outcomes.append(observe(question.answer, case.args, case.kwargs))
            if outcomes[-1].value is not None:
                return None
    if any(outcome.changed for outcome in outcomes):
        return arguments_afterwards
    return printed_lines if printed.getvalue() else None


def _record_case(
    unit: Unit, question: Question, cases: CaseSet, name: str, case: Case
) -> RecordedCase:
    recorded = _as_stored(question, name, case)
    outcome = cases.observe(question.answer, recorded)
    if isinstance(outcome.value, Opaque) and not question.call:
        recorded = replace(recorded, steps=tuple(_model_steps(question, recorded)))
        outcome = cases.observe(question.answer, recorded)
    place = unit.source.answers[question.name].place
    if outcome.error:
        _fail(place, question, f'fails the case "{name}" ({case.place}):\n{outcome.detail}')
    if recorded.steps and not question.call:
        return _with_behaviour(question, recorded, outcome.value, case.place)
    _require_plain_data(question, name, outcome.value, place)
    if case.withheld is not None:
        return replace(recorded, expected=to_plain(case.withheld))
    if case.band:
        return replace(recorded, expected=to_plain(case.band[0]), radius=float(case.band[1]))
    return replace(recorded, expected=_as_measures_take_it(cases, recorded, outcome.value))


def _as_stored(question: Question, name: str, case: Case) -> RecordedCase:
    """The reference gets its arguments just as a student's answer will."""
    inputs = RecordedCase(name, case.args, case.kwargs, None, steps=tuple(case.steps))
    try:
        return RecordedCase.from_json(inputs.to_json(None))
    except (TypeError, ValueError) as error:
        advice = "Pass what it is made of, and build it in a `call`."
        _fail(case.place, question, f'cannot store the case "{name}": {error}. {advice}')


def _model_steps(question: Question, case: RecordedCase) -> Iterator[Step]:
    """A model with no steps of the author's is tried on the first matrix that it takes."""
    with quietly(draws=False):
        args, kwargs = copy.deepcopy((case.args, case.kwargs))
        model = question.answer(*args, **kwargs)
        inputs = [*case.args, *case.kwargs.values()]
        matrices = [
            x for x in inputs if (is_pandas(x) or isinstance(x, np.ndarray)) and x.ndim == 2
        ]
        for method in MODEL_METHODS:
            for matrix in matrices:
                with suppress(Exception):  # it has no such method, or these are not its features
                    getattr(model, method)(copy.deepcopy(matrix))
                    yield Step(method, (matrix,))
                    break


def _with_behaviour(
    question: Question, case: RecordedCase, results: dict[str, Any], place: str
) -> RecordedCase:
    named = zip(labels(case.steps), case.steps, strict=True)
    steps = tuple(replace(step, is_compared=results[label] is not None) for label, step in named)
    _require_plain_data(question, case.name, results, place)
    return replace(case, steps=steps, expected=results)


def _settled(question: Question, case: RecordedCase, place: str, giving: set[str]) -> RecordedCase:
    """A method that never gives the reference anything, as `fit`, may give a student anything."""
    if not case.steps:
        return case
    steps = tuple(replace(step, is_compared=step.name in giving) for step in case.steps)
    named = zip(labels(steps), steps, strict=True)
    expected = {label: case.expected[label] for label, step in named if step.is_compared}
    if not expected:
        advice = "End with a `.then(...)` that gives a result, such as `predict`."
        _fail(place, question, f'has nothing to compare on the case "{case.name}". {advice}')
    return replace(case, steps=steps, expected=expected)


def _require_plain_data(question: Question, name: str, value: Any, place: str) -> None:
    for opaque in _opaque_parts(value):
        problem = f'gives {opaque.description} on the case "{name}", which cannot be compared.'
        advice = (
            'For an object, say what to do with it: `Case(...).then("method", argument)`. '
            "Otherwise return numbers, text, lists, dicts or tables, or give the question a `call`."
        )
        if opaque.description.startswith("a plot"):
            advice = "Draw it another way, or ask for the numbers behind it."
        _fail(place, question, f"{problem} {advice}")


def _opaque_parts(value: Any) -> Iterator[Opaque]:
    if isinstance(value, Opaque):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _opaque_parts(item)


def _as_measures_take_it(cases: CaseSet, case: RecordedCase, value: Any) -> Any:
    """A table is kept as an array if a view or a measure was written for one."""
    measures = [*cases.properties.values(), *filter(None, [cases.view])]
    if not measures or not holds_a_table(value):
        return value
    for candidate in (value, without_labels(value)):
        with suppress(Exception):  # if both fail, judging the reference names the line
            for measure in measures:
                measured(measure, candidate, case)
            return candidate
    return value


def _as_right_answers_give_it(question: Question, cases: CaseSet) -> CaseSet:
    """If an answer with no labels is listed as right, a table's labels do not count."""
    if cases.view or cases.properties or not holds_a_table([c.expected for c in cases.cases]):
        return cases
    bare = replace(
        cases, cases=[replace(c, expected=without_labels(c.expected)) for c in cases.cases]
    )
    for outcomes in map(cases.run, question.right_answers):
        has_labels = holds_a_table([outcome.value for outcome in outcomes])
        if not (has_labels or judge(cases, outcomes).passed) and judge(bare, outcomes).passed:
            return bare
    return cases


def _needed(question: Question) -> tuple[int, ...]:
    """The positions of the parameters that the reference and every right answer read."""
    if inspect.isclass(question.answer):
        return ()
    functions = [question.answer, *question.right_answers]
    return tuple(sorted(set.intersection(*map(_read_parameters, functions))))


def _read_parameters(function: Function) -> set[int]:
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):  # a partial, or a lambda inside a longer statement
        return set()
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return {at for at, name in enumerate(inspect.signature(function).parameters) if name in names}


def _finished(unit: Unit, question: Question, cases: CaseSet, decimals: int | None) -> CaseSet:
    """With the mistakes' results, as a grader will read it back, and tried on the reference."""
    mistakes = [
        RecordedMistake(m.name, m.feedback, [*map(_without_code, cases.run(m.function))])
        for m in question.mistakes
    ]
    stored = json.loads(json.dumps(replace(cases, mistakes=mistakes).to_json(decimals)))
    try:
        cases = CaseSet.from_json(stored, load_checks(unit.checks_source))
    except KeyError as error:
        problem = f"uses {error}, which is not a top-level function of checks.py. Move it there."
        _fail(question.place, question, problem)
    with authored_code(f"judging {question.name}"):
        for verdict in judge(cases, cases.run(question.answer)).cases:
            if failure := verdict.failure:
                problem = f'fails the case "{verdict.case.name}": {failure.claim}\n{failure.detail}'
                advice = "Work on a copy." if verdict.outcome.changed else _UNSTEADY
                _fail(unit.source.answers[question.name].place, question, f"{problem}\n{advice}")
        for verdict in judge(cases, cases.run(_stub)).cases:
            if not verdict.failure:
                problem = f'has a case that its stub passes: "{verdict.case.name}".'
                _fail(question.place, question, f"{problem} Does its `call` call the answer?")
    return cases


def _without_code(outcome: Outcome) -> Outcome:
    # A traceback would quote the wrong implementation, which is nearly an answer.
    detail = outcome.detail if outcome.error == "Unmet" else ""
    return Outcome(outcome.value, outcome.error, detail, outcome.changed)


def _call_as_text(question: Question, cases: CaseSet, case: RecordedCase) -> str:
    calls: list[str] = []

    def note_call(*args: Any, **kwargs: Any) -> Any:
        calls.append(show_call(question.name, args, kwargs))
        return question.answer(*args, **kwargs)

    cases.observe(note_call, case)
    return "\n".join(
        [*list(dict.fromkeys(calls))[:2], *(_step_as_text(s, case) for s in case.steps)]
    )


def _step_as_text(step: Step, case: RecordedCase) -> str:
    if not step.args and not step.keywords:
        return f"then .{step.name}"
    for position, argument in enumerate(case.args, 1):
        is_long = is_pandas(argument) or isinstance(argument, np.ndarray)
        if is_long and encode([step.args, step.keywords]) == encode([(argument,), {}]):
            return f"then .{step.name}(argument {position})"
    return show_call(f"then .{step.name}", step.args, step.keywords)


def _stub(*args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError


def _fail(place: str, question: Question, problem: str) -> NoReturn:
    raise FairlabError(f"{place}: {question.name} {problem}")
