"""Turn an answer's best attempts into its question's result."""

import ast
import hashlib
import json
from dataclasses import replace

from autograder.runner.grading import Grading
from autograder.runner.result import (
    Contest,
    FailedCase,
    FoundMistake,
    QuestionResult,
    StaffDetail,
    State,
)
from shared.execution.examine import Examination, JudgedTrial
from shared.execution.reports import unreadable_definition
from shared.feedback.contest import standing
from shared.feedback.display import cut, show, show_call
from shared.feedback.effects import EFFECTS
from shared.feedback.report import hidden_report
from shared.feedback.values import encode
from shared.feedback.verdict import Verdict
from shared.hints import diagnose

MAX_CODE_CHARACTERS = 20_000
MAX_DETAIL_CHARACTERS = 4_000
_DECIMALS = 5  # to which two answers must agree to count as behaving alike


def undefined_result(
    exam: Examination, grading: Grading, name: str, message: str
) -> QuestionResult:
    """Return a zero score for an answer that the notebook never defined, or left a stub."""
    binders = [step for step in exam.program.binders(name) if name not in step.stubs]
    results = [exam.trace[step] for step in binders if step in exam.trace]
    code = None
    if unreadable := unreadable_definition(exam, name):
        state, code = State.SYNTAX_ERROR, unreadable.text
    elif cell := exam.program.text_cell(name):
        state, code = State.SYNTAX_ERROR, cell.source
    elif any(result.exit_reason for result in results):
        state = State.LIMIT
    elif any(result.error for result in results) or any(not step.cell for step in binders):
        state = State.RAISED  # a binder with no cell is in a module that did not give it
    else:
        state, code = State.UNANSWERED, ""
    zero = _zero(exam, grading, name, state, code)
    return replace(zero, public_message=message, hidden_message=message)


def scored_result(
    exam: Examination, grading: Grading, name: str, message: str, hidden: JudgedTrial
) -> QuestionResult:
    """Return what a written answer earns on the hidden cases, and why it loses the rest."""
    public = exam.on_public[name]
    result = replace(
        _zero(exam, grading, name, State.RAISED),
        public_passed=public.passed,
        public_message=message,
    )
    if (verdict := hidden.verdict) is None:
        return replace(result, hidden_message="Run again, the notebook did not make this function.")
    # While an earlier answer that it calls fails, its public results say nothing of this one.
    causes = {}
    if public.verdict and not exam.failing_earlier(name):
        causes = {c.name: c.message for c in diagnose(public.verdict, public.found).causes}
    diagnosis = diagnose(verdict)
    untold = [cause for cause in diagnosis.causes if cause.name not in causes]
    causes |= {cause.name: cause.hidden_message for cause in untold}
    return replace(
        result,
        earned=verdict.score(result.points),
        state=_state(verdict),
        mistakes=() if verdict.passed else tuple(FoundMistake(*cause) for cause in causes.items()),
        hidden_message=hidden_report(verdict, [c.hidden_message for c in untold], hidden.is_lent),
        contest=_contest(verdict),
        staff=StaffDetail(_behaviour(verdict), _failed_case(verdict, grading.checks_source)),
    )


def _zero(
    exam: Examination, grading: Grading, name: str, state: State, code: str | None = None
) -> QuestionResult:
    item = grading.questions[name]
    if code is None:
        code = "\n\n".join(statement.text for statement in exam.program.code_of(name))
    return QuestionResult(
        name=name,
        number=item.number,
        points=item.points,
        earned=0.0,
        state=state,
        optional=item.optional,
        extra_credit=item.optional and grading.extra_credit,
        code=cut(code, MAX_CODE_CHARACTERS),
        tests=grading.fingerprint_of(name),
    )


def _state(verdict: Verdict) -> State:
    outcomes = [case.outcome for case in verdict.cases]
    if verdict.passed:
        return State.RIGHT
    if any(outcome.was_stopped for outcome in outcomes):
        return State.LIMIT
    if verdict.is_stub:
        return State.UNANSWERED
    return State.RAISED if any(outcome.raised for outcome in outcomes) else State.WRONG


def _contest(verdict: Verdict) -> Contest | None:
    first = verdict.cases[0]
    if verdict.case_set.referee is None or first.outcome.error:
        return None
    entry = standing(verdict.case_set.referee, first.case.expected, first.outcome.value)
    return Contest(entry.report, entry.leaderboard)


def _behaviour(verdict: Verdict) -> str:
    """Return a digest of the wrong outcomes. Right ones count as one, as there may be several."""
    seen = [
        [case.outcome.error or encode(case.outcome.value, _DECIMALS), bool(case.outcome.changed)]
        if case.failure
        else "right"
        for case in verdict.cases
    ]
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]


def _failed_case(verdict: Verdict, checks_source: str) -> FailedCase | None:
    failed = next((case for case in verdict.cases if case.failure), None)
    if failed is None or failed.failure is None:
        return None
    cases, case, outcome = verdict.case_set, failed.case, failed.outcome
    call = show_call(cases.question, case.args, case.kwargs)
    is_own = cases.call not in EFFECTS.values()
    if cases.call and is_own and not _passes_arguments_on(cases.call.__name__, checks_source):
        arguments = call.partition("(")[2]
        call = f"checks.{cases.call.__name__}({cases.question}, {arguments}"
    texts = [
        call,
        show(case.expected),
        "" if outcome.error else show(outcome.value),
        outcome.detail,
        failed.failure.claim,
    ]
    return FailedCase(case.name, *(cut(text, MAX_DETAIL_CHARACTERS) for text in texts))


def _passes_arguments_on(helper: str, checks_source: str) -> bool:
    """Return True if a question's `call` gives the answer a case's arguments as they are."""
    for node in ast.parse(checks_source).body:
        if isinstance(node, ast.FunctionDef) and node.name == helper:
            names = [argument.arg for argument in [*node.args.posonlyargs, *node.args.args]]
            names += [f"*{node.args.vararg.arg}"] if node.args.vararg else []
            names += [f"{argument.arg}={argument.arg}" for argument in node.args.kwonlyargs]
            names += [f"**{node.args.kwarg.arg}"] if node.args.kwarg else []
            parts = list(ast.walk(node))
            calls = {ast.unparse(part) for part in parts if isinstance(part, ast.Call)}
            rebound = {p.id for p in parts if isinstance(p, ast.Name) and type(p.ctx) is ast.Store}
            is_rebound = any(name.rpartition("=")[2].lstrip("*") in rebound for name in names)
            return f"{names[0]}({', '.join(names[1:])})" in calls and not is_rebound
    return False
