"""What a student reads of one answer in a saved notebook, after its public checks."""

from textwrap import indent

from shared.execution.differences import is_unreadable
from shared.execution.examine import Examination
from shared.execution.statements import Statement, StatementKind
from shared.hints import diagnose

MAX_OBSTACLES = 3


def public_message(exam: Examination, name: str) -> str:
    """Return the report of the public checks, or the reason why there is no answer to check."""
    attempt, unreadable = exam.on_public[name], unreadable_definition(exam, name)
    error = _syntax_error(exam, unreadable) if unreadable else ""
    if attempt.verdict is None or not exam.is_written(name):
        if error:
            return f"{name}: Python cannot read it:\n{error}"
        return "\n".join([f"{name}: {_why_missing(exam, name)}", *obstacles(exam, name)])
    lines = [diagnose(attempt.verdict, attempt.found).public_report(exam.failing_earlier(name))]
    if attempt.errors and (causes := obstacles(exam, name)):
        lines += ["  The cause may be this:", *(indent(text, "    ") for text in causes)]
    if error and not attempt.passed:
        lines += ["  Python cannot read this other version of it:", indent(error, "    ")]
    return "\n".join(lines)


def unreadable_definition(exam: Examination, name: str) -> Statement | None:
    """Return the last definition of `name` that has a syntax error."""
    found = [step for step in exam.program.binders(name) if _syntax_error(exam, step)]
    return found[-1] if found else None


def obstacles(exam: Examination, name: str) -> list[str]:
    """Return what went wrong in the statements that make the answer and its helpers."""
    statements = exam.program.code_of(name)
    statements += [step for step in exam.program.binders(name) if step.kind is StatementKind.IMPORT]
    attempt = exam.on_public.get(name)
    if attempt and attempt.verdict is None:  # it may have been meant to come from a file
        statements += [step for step in exam.program.own if step.runs_text]
    results = map(exam.trace.get, statements)
    errors = dict.fromkeys(result.error for result in results if result and result.error)
    return list(errors)[:MAX_OBSTACLES]


def _syntax_error(exam: Examination, step: Statement) -> str:
    return exam.trace[step].error if is_unreadable(step, exam.trace) else ""


def _why_missing(exam: Examination, name: str) -> str:
    if cell := exam.program.text_cell(name):
        return (
            f"its code is in {cell.label}, which is a {cell.kind.capitalize()} cell and so "
            "never runs. A stray key does that. Select the cell and change its type to Code."
        )
    binders = exam.program.binders(name)
    written = [statement for statement in binders if name not in statement.stubs]
    if written and written[-1].cell:
        return f"running {written[-1].label} did not make a function `{name}`."
    if written:
        return f"it is in {written[-1].label}, but running the notebook did not take it from there."
    if binders:
        return f"still to do ({binders[-1].label})."
    return f"no function `{name}` is defined. Was it renamed, or its cell deleted?"
