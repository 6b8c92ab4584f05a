"""One question's record, from what its attempts showed."""

import ast
import hashlib
import json
from dataclasses import replace

from autograder.runner.grading import Grading
from autograder.runner.result import (
    Contest,
    FailedCase,
    Mistake,
    QuestionResult,
    StaffDetail,
    State,
)
from shared.execution.examine import Attempt, Examination
from shared.feedback.contest import standing
from shared.feedback.display import cut, show, show_call
from shared.feedback.effects import EFFECTS
from shared.feedback.values import encode
from shared.feedback.verdict import Verdict
from shared.hints import diagnose

MAX_CODE_CHARACTERS = 20_000
MAX_DETAIL_CHARACTERS = 4_000
_DECIMALS = 5  # to which two answers must agree to count as behaving alike


def unmade(exam: Examination, grading: Grading, name: str, message: str) -> QuestionResult:
    """Of a question for which no run made a function."""
    binders = [s for s in exam.slicer.binders(name) if not s.is_stub]
    fates = [exam.slicer.trace[s.index] for s in binders if s.index in exam.slicer.trace]
    if exam.program.damaged_code(name):
        state = State.SYNTAX_ERROR
    elif any(fate.ending for fate in fates):
        state = State.LIMIT
    else:
        state = State.RAISED if any(fate.error for fate in fates) else State.UNANSWERED
    blank = _blank(exam, grading, name, state)
    return replace(blank, public_message=message, hidden_message=message)


def marked(
    exam: Examination, grading: Grading, name: str, public: Attempt, message: str, hidden: Attempt
) -> QuestionResult:
    result = replace(
        _blank(exam, grading, name, State.RAISED),
        public_passed=public.passed,
        public_message=message,
    )
    if (verdict := hidden.verdict) is None:
        return replace(result, hidden_message="Run again, the notebook did not make this function.")
    # While an earlier answer that it calls fails, its public results say nothing of this one.
    told = []
    if public.verdict and not exam.failing_earlier(name):
        told = diagnose(public.verdict, public.found).causes
    causes = {cause.name: cause.message for cause in told}
    diagnosis = diagnose(verdict)
    for cause in diagnosis.causes:
        causes.setdefault(cause.name, cause.hidden_message)
    return replace(
        result,
        earned=verdict.score(result.points),
        state=_state(verdict),
        mistakes=() if verdict.passed else tuple(Mistake(*cause) for cause in causes.items()),
        hidden_message=diagnosis.hidden_report(hidden.is_lent),
        contest=_contest(verdict),
        staff=StaffDetail(_behaviour(verdict), _failed_case(verdict, grading.checks_source)),
    )


def _blank(exam: Examination, grading: Grading, name: str, state: State) -> QuestionResult:
    item = grading.questions[name]
    code = "\n\n".join(statement.text for statement in exam.slicer.own_code(name).statements)
    if state is State.UNANSWERED:
        code = ""
    elif state is State.SYNTAX_ERROR:
        code = exam.program.damaged_code(name)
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
    """Right results count as one, since a question may allow more than one."""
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
    """Whether a question's `call` gives the answer a case's arguments as they are."""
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
