"""Run the reference and the known mistakes on a question's cases, and keep the results."""

import ast
import inspect
import io
import json
import math
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from autograder.build.draws import NamedCase, hidden_cases, public_cases
from autograder.build.result_kinds import draws_a_figure, effect_of, model_steps, weight_steps
from autograder.errors import FairlabError
from autograder.units import Case, Question
from autograder.units.importing import authored_code
from autograder.units.unit import Unit
from shared.feedback.behaviour import FIX_WEIGHTS, Step, labels
from shared.feedback.case_verdict import measured
from shared.feedback.cases import CaseSet, RecordedCase, RecordedMistake
from shared.feedback.display import show_call
from shared.feedback.observe import MAX_RESULT_BYTES, Function, Outcome
from shared.feedback.suite import load_checks
from shared.feedback.tables import Order, is_pandas
from shared.feedback.values import (
    FUNCTION,
    OBJECT,
    TOO_LARGE,
    UNREAD_PLOT,
    Opaque,
    encode,
    holds_a_table,
    to_plain,
    without_labels,
)
from shared.feedback.verdict import judge

PUBLIC_DECIMALS = 10
_UNSTEADY = "If it is random, give it a seed or a `random_state`, or use `Case(...).within(...)`."
_FOR_AN_OBJECT = (
    'That cannot be compared. Say what to do with it: `Case(...).then("method", argument)`. '
    "Or return numbers, text, lists, dicts or tables, or give the question a `call`."
)
_ADVICE = {
    OBJECT: _FOR_AN_OBJECT,
    FUNCTION: _FOR_AN_OBJECT,
    TOO_LARGE: "That is too large to compare. Make the case smaller, or ask for a summary.",
    UNREAD_PLOT: "That cannot be compared. Draw it another way, or ask for the numbers behind it.",
}


def record_reference(unit: Unit, question: Question, cases: list[NamedCase]) -> CaseSet:
    """Return `cases` with the reference's results, and with how the question is judged."""
    if not cases:
        _fail(question.place, question, "needs at least one public and one hidden case.")
    for name, case in cases:
        if not isinstance(case, Case):
            problem = f'has a {type(case).__name__} for the case "{name}". Write `Case(...)`.'
            _fail(question.place, question, problem)
    names = {name for name, _ in cases}
    with redirect_stdout(io.StringIO()):  # the reference may print
        draws = draws_a_figure(question, cases[0][1])
    empty = CaseSet(
        question=question.name,
        cases=[],
        properties={item.name: item.measure for item in question.properties},
        call=question.call or effect_of(question, draws),
        view=question.view,
        free_shape=question.free_shape,
        trains=question.trains,
        tolerance=question.tolerance,
        hint=question.hint,
        order=Order(question.row_order, question.column_order),
        draws=draws,
        referee=question.referee,
        weights={k.name: k.weight for k in question.hidden if k.weight > 1 and k.name in names},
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
    """Return a question's public cases, with the calls as students will see them."""
    cases = record_reference(unit, question, public_cases(unit, question))
    shown = [replace(case, shown=_call_as_text(question, cases, case)) for case in cases.cases]
    cases = replace(cases, cases=shown, needed=_needed(question))
    return _finished(unit, question, cases, _public_decimals(question))


def record_hidden(unit: Unit, question: Question) -> CaseSet:
    """Return a question's hidden cases, drawn from the course's seed."""
    cases = hidden_cases(unit, question, unit.course.settings.seed)
    return _finished(unit, question, record_reference(unit, question, cases), None)


def _record_case(
    unit: Unit, question: Question, cases: CaseSet, name: str, case: Case
) -> RecordedCase:
    recorded = _as_stored(question, name, case)
    if recorded.steps and not question.call:
        recorded = replace(recorded, steps=(*weight_steps(question, recorded), *recorded.steps))
    outcome = cases.observe(question.answer, recorded)
    if isinstance(outcome.value, Opaque) and not question.call:
        recorded = replace(recorded, steps=tuple(model_steps(question, recorded)))
        outcome = cases.observe(question.answer, recorded)
    place = unit.source.answers[question.name].place
    if outcome.error:
        _fail(place, question, f'fails the case "{name}" ({case.place}):\n{outcome.detail}')
    _require_within_limit(question, name, outcome, place)
    if recorded.steps and not question.call:
        return _with_behaviour(question, recorded, outcome.value, case.place)
    _require_plain_data(question, name, outcome.value, place)
    if case.withheld is not None:
        return replace(recorded, expected=to_plain(case.withheld))
    if case.band:
        return replace(recorded, expected=to_plain(case.band[0]), radius=float(case.band[1]))
    return replace(recorded, expected=_as_measures_take_it(cases, recorded, outcome.value))


def _as_stored(question: Question, name: str, case: Case) -> RecordedCase:
    """Return a case as it comes back from JSON, so that the reference gets what students do."""
    inputs = RecordedCase(name, case.args, case.kwargs, None, steps=tuple(case.steps))
    try:
        return RecordedCase.from_json(inputs.to_json(None))
    except (TypeError, ValueError) as error:
        advice = "Pass what it is made of, and build it in a `call`."
        _fail(case.place, question, f'cannot store the case "{name}": {error}. {advice}')


def _with_behaviour(
    question: Question, case: RecordedCase, results: dict[str, Any], place: str
) -> RecordedCase:
    named = zip(labels(case.steps), case.steps, strict=True)
    steps = tuple(
        replace(step, is_compared=results.get(label) is not None) for label, step in named
    )
    _require_plain_data(question, case.name, results, place)
    return replace(case, steps=steps, expected=results)


def _settled(question: Question, case: RecordedCase, place: str, giving: set[str]) -> RecordedCase:
    """Stop comparing the steps that never give the reference anything, such as `fit`."""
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
        is_plot = opaque.reason == UNREAD_PLOT
        what = f"a plot with {opaque.description}" if is_plot else opaque.description
        _fail(place, question, f'gives {what} on the case "{name}". {_ADVICE[opaque.reason]}')


def _require_within_limit(question: Question, name: str, outcome: Outcome, place: str) -> None:
    """Refuse a result that could not leave a student's process, where it would score nothing."""
    if (size := len(json.dumps(outcome.to_json()))) > MAX_RESULT_BYTES:
        problem = (
            f'gives {size:,} bytes on the case "{name}", past the limit of '
            f"{MAX_RESULT_BYTES:,} for one result."
        )
        _fail(place, question, f"{problem} {_ADVICE[TOO_LARGE]}")


def _public_decimals(question: Question) -> int | None:
    """Return the decimals to keep: few, so that machines agree, but enough for the tolerance."""
    absolute = question.tolerance.absolute
    return max(PUBLIC_DECIMALS, 3 - math.floor(math.log10(absolute))) if absolute > 0 else None


def _opaque_parts(value: Any) -> Iterator[Opaque]:
    if isinstance(value, Opaque):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _opaque_parts(item)


def _as_measures_take_it(cases: CaseSet, case: RecordedCase, value: Any) -> Any:
    """Return the expected value, with tables as arrays if a view or measure needs that."""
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
    """Drop the expected tables' labels if an answer that has none is listed as right."""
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
    """Return the positions of the parameters that the reference and every right answer read."""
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
    """Add the mistakes' results, and check that the reference passes and the stub does not.

    The cases go through JSON first, so these checks see exactly what a grader will.
    """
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
    if step.name == FIX_WEIGHTS:
        return "then its weights are set to fixed numbers, and .eval() is called"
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
