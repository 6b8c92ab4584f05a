"""Tell whether another moment, or a full run, could give an answer another result.

A needless yes costs only time: a full run of HW3 takes a minute, and a quick run well under a
second. So each test here is coarse, and errs towards yes.
"""

import re
from collections.abc import Iterable

from shared.execution.program import Program
from shared.execution.runs import StatementResult, Trace
from shared.execution.statements import Statement, StatementKind

_READS_OUTSIDE = re.compile(r"\b(?:open|load\w*|read\w*|fromfile|genfromtxt|environ|getenv)\b")
_INERT = (StatementKind.IMPORT, StatementKind.FUNCTION, StatementKind.CONSTANT)
_NOT_RUN = StatementResult()


def may_differ(program: Program, trace: Trace, answer: str, lacked: Iterable[str]) -> bool:
    """Return True if a statement failed, or the student's code or errors name what a demo binds.

    Neither can matter to an answer that stands alone. `lacked` are the names in its errors.
    """
    failed = [step for step, result in trace.items() if result.failed]
    # A quoted word, such as the choice "a", names a variable only to code that runs text.
    runs_text = any(statement.runs_text for statement in program.own)
    named = set(lacked).union(*(s.mentions if runs_text else s.reads for s in program.own))
    if not failed and named.isdisjoint(program.provided_names):
        return False
    return not _stands_alone(program, trace, answer)


def may_change_after(cell: float, program: Program, trace: Trace, answer: str) -> bool:
    """Return True unless all that a quick run does after `cell` is to import unused names."""
    steps = program.quick_run_for([answer])
    if any(step not in trace or trace[step].failed for step in steps):
        return True
    used = {answer}.union(*(step.mentions for step in steps))
    later = (step for step in steps if step.cell > cell)
    return bool(program.modules) or any(
        step.kind is not StatementKind.IMPORT or step.runs_text or step.binds & used
        for step in later
    )


def lost_definition(program: Program, trace: Trace, answer: str) -> Statement | None:
    """Return the answer's last definition, if Python could read it but it failed to run."""
    readable = [s for s in program.definitions(answer) if not is_unreadable(s, trace)]
    if not readable:
        return None
    last = readable[-1]
    result = trace.get(last, _NOT_RUN)
    is_replaced = is_defined_from(last.cell + 1, trace, answer)
    return last if result.error and answer not in result.defined and not is_replaced else None


def lacking_a_package(trace: Trace) -> set[Statement]:
    """Return the steps that failed for want of a module, or of a name that such a step binds."""
    steps, names = set(), set[str]()
    for step, result in trace.items():
        if result.error_type == "ModuleNotFoundError" or result.lacked in names:
            steps.add(step)
            names |= step.binds
    return steps


def is_defined_from(cell: int, trace: Trace, answer: str) -> bool:
    """Return True if this cell or a later one defined the answer."""
    return any(answer in result.defined for step, result in trace.items() if step.cell >= cell)


def is_unreadable(step: Statement, trace: Trace) -> bool:
    """Return True if the step has a syntax error, and so runs nowhere."""
    return (
        step.kind is not StatementKind.IMPORT
        and trace.get(step, _NOT_RUN).error_type == "SyntaxError"
    )


def _stands_alone(program: Program, trace: Trace, answer: str) -> bool:
    """Return True if the answer uses only functions, imports and constants that are made once."""
    failed = {s for s, result in trace.items() if result.failed and not is_unreadable(s, trace)}
    if any(step.runs_text for step in failed):
        return False
    names = [answer]
    for name in names:  # it grows while it is read
        binders = {s for s in program.binders(name) if not is_unreadable(s, trace)}
        binders |= {step for step, result in trace.items() if name in result.defined}
        if len(binders) > 1 or (name != answer and name in program.provided_names):
            return False
        if name != answer and program.is_unbound(name):
            return False
        for binder in binders:
            is_inert = binder.kind in _INERT and not binder.runs_text
            if binder in failed or not is_inert or _READS_OUTSIDE.search(binder.text):
                return False
            names += sorted(binder.reads - set(names))
    return True
