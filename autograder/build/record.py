"""Run the reference and the known mistakes on a question's cases, and keep the results."""

import hashlib
import json
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from autograder.build.unit import Unit, authored_code
from autograder.errors import FairlabError
from autograder.questions import Case, Question
from shared.feedback.cases import CaseSet, RecordedCase, RecordedMistake
from shared.feedback.display import show_call
from shared.feedback.observe import Outcome, observe
from shared.feedback.suite import load_checks
from shared.feedback.values import decode, encode, to_plain
from shared.feedback.verdict import judge

PUBLIC_DECIMALS = 10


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
        _fail(unit, question, "needs at least one public and one hidden case")
    return CaseSet(
        question=question.name,
        cases=[_record_case(unit, question, name, case) for name, case in cases],
        properties={item.name: item.measure for item in question.properties},
        call=question.call,
        view=question.view,
        free_shape=question.free_shape,
        trains=question.trains,
        tolerance=question.tolerance,
        hint=question.hint,
    )


def record_public(unit: Unit, question: Question) -> CaseSet:
    cases = record_reference(unit, question, list(question.public.items()))
    shown = [replace(case, shown=_call_as_text(question, case)) for case in cases.cases]
    return _finished(unit, question, replace(cases, cases=shown), PUBLIC_DECIMALS)


def record_hidden(unit: Unit, question: Question) -> CaseSet:
    cases = hidden_cases(unit, question, unit.course.settings.seed)
    return _finished(unit, question, record_reference(unit, question, cases), None)


def _record_case(unit: Unit, question: Question, name: str, case: Case) -> RecordedCase:
    try:
        args, kwargs = decode(encode([case.args, case.kwargs]), strings=True)
    except (TypeError, ValueError) as error:
        _fail(unit, question, f'cannot store the case "{name}": {error}')
    outcome = observe(question.answer, args, kwargs, question.call, question.trains)
    if outcome.error:
        _fail(unit, question, f'fails the case "{name}":\n{outcome.detail}')
    if '{"opaque":' in json.dumps(encode(outcome.value)):
        _fail(unit, question, f'returns more than plain data on "{name}". Give it a `call`')
    if case.band:
        return RecordedCase(name, args, kwargs, to_plain(case.band[0]), radius=float(case.band[1]))
    return RecordedCase(name, args, kwargs, outcome.value)


def _finished(unit: Unit, question: Question, cases: CaseSet, decimals: int | None) -> CaseSet:
    """With the mistakes' results, as a grader will read it back, and tried on the reference."""
    mistakes = [
        RecordedMistake(m.name, m.feedback, [*map(_without_code, cases.run(m.function))])
        for m in unit.answers.mistakes[question.name]
    ]
    stored = json.loads(json.dumps(replace(cases, mistakes=mistakes).to_json(decimals)))
    try:
        cases = CaseSet.from_json(stored, load_checks(unit.checks_source))
    except KeyError as error:
        _fail(unit, question, f"uses {error}, which is not a top-level function of checks.py")
    with authored_code(f"judging {question.name}"):
        for verdict in judge(cases, cases.run(question.answer)).cases:
            if failure := verdict.failure:
                problem = f"{failure.claim}\n{failure.detail}"
                _fail(unit, question, f'fails the case "{verdict.case.name}": {problem}')
        for verdict in judge(cases, cases.run(_stub)).cases:
            if not verdict.failure:
                _fail(unit, question, f'has a case that its stub passes: "{verdict.case.name}"')
    return cases


def _without_code(outcome: Outcome) -> Outcome:
    # A traceback would quote the wrong implementation, which is nearly an answer.
    return replace(outcome, detail=outcome.detail * (outcome.error == "Unmet"), digest="")


def _call_as_text(question: Question, case: RecordedCase) -> str:
    calls: list[str] = []

    def note_call(*args: Any, **kwargs: Any) -> Any:
        calls.append(show_call(question.name, args, kwargs))
        return question.answer(*args, **kwargs)

    observe(note_call, case.args, case.kwargs, question.call, question.trains)
    return "\n".join(list(dict.fromkeys(calls))[:2])


def _stub(*args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError


def _fail(unit: Unit, question: Question, problem: str) -> NoReturn:
    raise FairlabError(f"{unit.source.answers[question.name].place}: {question.name} {problem}")
