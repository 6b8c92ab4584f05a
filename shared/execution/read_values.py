"""Read the answers that are values: once, at the end of the notebook.

A value that is only ever typed out needs just its own statements. Any other is read from the quick
run, or from a full run if the quick one left out something that the student's code may need. The
truth has no say in which run counts.
"""

import ast
from contextlib import suppress
from textwrap import indent
from typing import Any

from shared.execution.examine import Examination
from shared.execution.job import AT_THE_END, Reading, Trial
from shared.execution.limits import ExitReason
from shared.execution.program import Program
from shared.execution.runs import Run, Trace, TrialResult
from shared.execution.statements import Statement
from shared.feedback.datasets import ID_NAME
from shared.feedback.value_form import MAX_ID_CHARACTERS, Form, FormCheck, Stated, check_form
from shared.feedback.values import decode, to_plain


def read_values(exam: Examination, questions: list[str]) -> dict[str, Stated]:
    """Return what the notebook holds for each of these value questions."""
    program, forms = exam.program, exam.suite.values
    typed = [name for name in questions if _is_typed(program, forms[name])]
    names = {ID_NAME, *typed}
    steps = tuple(s for s in program.own if s.binds & names and _is_literal(s))
    stated = _read(exam, Run(lambda answers: steps, is_full=False), typed)[0]
    computed = [name for name in questions if name not in typed]
    quick, trace = _read(exam, exam.quick, computed)
    exam.trace |= trace
    if computed and _may_differ(program, trace):
        in_full, full_trace = _read(exam, exam.full, computed)
        for name, full in in_full.items():
            # In a full run, an error costs the rest of its cell.
            if len(forms[name].by_part(full.value)) >= len(forms[name].by_part(quick[name].value)):
                quick[name] = full
                exam.trace |= _as_in_full_run(program.binders(name), trace, full_trace)
    return stated | quick


def checked_value(exam: Examination, name: str, stated: Stated, code: str | None) -> FormCheck:
    """Return a value's public check, or the error of the statement that should have set it."""
    checked = check_form(exam.suite.values[name], stated, code)
    last = [exam.trace.get(step) for step in exam.program.binders(name)][-1:]
    if not (error := "".join(result.error for result in last if result)):
        return checked
    what = "an earlier value is graded" if stated.is_defined else "it has no value"
    report = f"{name}: {what}, as the last statement that sets it failed:\n{indent(error, '  ')}"
    return FormCheck(False, False, report)


def _read(exam: Examination, run: Run, names: list[str]) -> tuple[dict[str, Stated], Trace]:
    if not names:
        return {}, {}
    trials: list[Trial] = [Reading(name, AT_THE_END, {}) for name in names]
    results, trace = exam.runner.run(run, trials, exam.limits, {})
    reasons = [each.exit_reason for each in results.values()]
    reasons += [each.exit_reason for each in trace.values()]
    exam.was_cut_short |= ExitReason.CLOCK in reasons
    return {trial.question: _stated(results.get(trial)) for trial in trials}, trace


def _as_in_full_run(statements: list[Statement], quick: Trace, full: Trace) -> Trace:
    """Return these statements' results with the error of their cell, for those that failed."""
    by_cell = {cell.cell: result for cell, result in full.items()}
    failed = (each for each in statements if each in quick and quick[each].error)
    return {each: by_cell[each.cell] for each in failed if each.cell in by_cell}


def _stated(done: TrialResult | None) -> Stated:
    with suppress(Exception):  # the student's code could have written anything as the result
        result: Any = done and done.results[0]
        student_id = str(result["id"])[:MAX_ID_CHARACTERS]
        return Stated(to_plain(decode(result["stated"])), bool(result["is_defined"]), student_id)
    return Stated()


def _is_typed(program: Program, form: Form) -> bool:
    """Return True if the value, and the id if it has one, are only ever assigned literals."""
    name = form.question
    statements = [s for s in program.own if name in s.binds or name in s.reads]
    statements += program.binders(ID_NAME) if form.has_bank else []
    return all(map(_is_literal, statements))


def _is_literal(statement: Statement) -> bool:
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        match ast.parse(statement.text).body:
            case [ast.Assign([ast.Name()], value)]:
                ast.literal_eval(value)
                return True
    return False


def _may_differ(program: Program, trace: Trace) -> bool:
    """Return True if a step was left out or lacked a file, or own code reads what a demo binds."""
    if any(r.exit_reason or r.error_type == "FileNotFoundError" for r in trace.values()):
        return True
    return any(not program.provided_names.isdisjoint(step.reads) for step in program.own)
