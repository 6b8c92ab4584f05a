"""Which statements of a notebook to run: Run All, and the other ways that an answer is given."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from shared.execution.limits import Ending
from shared.execution.program import Program
from shared.execution.slices import Fate, Reading, Slice, Slicer, Trace
from shared.execution.statements import Statement

_LENIENT = (Reading.AS_WRITTEN, Reading.CORRECTED, Reading.AT_THE_END)
_IMPORT_ERROR = re.compile(r"^(Import|ModuleNotFound)Error\b", re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    statements: tuple[Statement, ...]
    is_quick: bool = False  # a slow statement is soon given up
    is_exact: bool = False  # an error ends its cell, and nothing is tried a second time
    excuses_imports: bool = True  # one that fails ends no cell: the student's machine may have it


def quick_run_all(program: Program) -> Plan:
    """All of the student's statements, with the provided imports and definitions that they name."""
    chosen, seen = set(program.own), set[str]()
    wanted = [name for statement in chosen for name in statement.mentions]
    wanted += program.answers
    for name in wanted:
        if name not in seen:
            seen.add(name)
            for statement in program.binders.get(name, ()):
                if statement not in chosen and (statement.is_import or statement.is_definition):
                    chosen.add(statement)
                    wanted += statement.mentions
    # A star binds names that no text shows.
    chosen.update(s for s in program.statements if s.is_import and not s.binds)
    return Plan(_in_order(chosen), is_quick=True)


def exact_run_all(slicer: Slicer, also_wanted: Iterable[str]) -> Plan:
    """Run All as a kernel does it, less the provided demos that nothing of the student's needs."""
    program = slicer.program
    unreadable = _unreadable_cells(program)
    start = {*program.own, *(s for s in program.statements if s.is_import)}
    start -= {s for s in start if s.place.cell in unreadable}
    needed = slicer.slice([*also_wanted, *program.answers], Reading.EXACT, start).statements
    return Plan(tuple(s for s in needed if s.place.cell not in unreadable), is_exact=True)


def answers_only(slicer: Slicer) -> Plan:
    """All that leads to any answer, demos and slow statements included."""
    return Plan(tuple(slicer.slice(slicer.program.answers, Reading.EXACT).statements))


def lenient_plans(slicer: Slicer, answer: str) -> list[Plan]:
    """For cells out of order, names that were reused, and scratch work that changed a setting."""
    parts = [slicer.slice([answer], reading) for reading in _LENIENT]
    # Two that differ only in which copy of an import they take are the same.
    distinct = {frozenset(s.text if s.is_import else s for s in p.statements): p for p in parts}
    plans = [Plan(tuple(part.statements)) for part in distinct.values()]
    if reusing := _reusing(slicer, answer):
        everything = quick_run_all(slicer.program).statements
        plans.append(Plan(tuple(s for s in everything if s not in reusing), is_quick=True))
    return plans


def names_of(slicer: Slicer, answer: str) -> set[str]:
    """The names that the answer may reach, under any reading."""
    return set().union(*(slicer.slice([answer], reading).names for reading in _LENIENT))


def has_reused_names(slicer: Slicer, answer: str) -> bool:
    names = names_of(slicer, answer)
    return any(sum(not s.is_import for s in slicer.binders(name)) > 1 for name in names)


def needs_what_was_left_out(slicer: Slicer, answer: str) -> bool:
    """Whether a demo leads to the answer, or a statement that was too slow for the quick run."""
    statements = slicer.slice([answer], Reading.EXACT).statements
    return any(_is_demo(statement) or _was_too_slow(slicer, statement) for statement in statements)


def may_differ_when_exact(slicer: Slicer, answer: str, lacking: str) -> bool:
    """Whether what the quick run left out, or ran where a kernel would not, may reach the answer.

    `lacking` is the answer's error, if it says that something is not there.
    """
    program, reached = slicer.program, names_of(slicer, answer)
    names = {name for name in reached if not slicer.is_library(name)}
    if any(_is_demo(statement) for name in names for statement in slicer.binders(name)):
        return True
    # Any provided import may have loaded the part of a library that the answer lacks.
    if demo_names_in(lacking, program) or "Error: module '" in lacking:
        return True
    doubtful = _unlike_run_all(slicer)
    behind = slicer.slice([], Reading.EXACT, doubtful, without=program.answers)
    if lacking and any(_may_supply(s, lacking) for s in behind.statements if not s.is_provided):
        return True
    # What lacked a demo that no text leads to has run code that is not in view, such as a file's.
    errors = "\n".join(slicer.trace.get(s.index, Fate()).error for s in doubtful)
    if demo_names_in(errors, program) - behind.names:
        return True
    is_written = any(not statement.is_stub for statement in slicer.binders(answer))
    if is_written and _may_act_unseen(doubtful, behind):
        return True
    touched = behind.names - program.answers
    for statement in doubtful:
        touched |= statement.binds | statement.changes
        touched |= statement.mentions if statement.uses_strings else set()
    # A slow statement may also reach the answer through a library, or through a file.
    slow = [statement for statement in doubtful if _was_too_slow(slicer, statement)]
    shared = slicer.slice([], Reading.EXACT, slow, without=program.answers).names - program.answers
    return bool(touched & names or shared & reached)


def went_on_after_an_import(plan: Plan, trace: Trace) -> bool:
    """Whether the run went on with a cell of the student's in which an import had failed."""
    followed = [s for s in plan.statements if not s.is_provided and not s.place.is_last]
    return any(_IMPORT_ERROR.search(trace.get(s.index, Fate()).error) for s in followed)


def missed_a_definition(plan: Plan, trace: Trace, program: Program, answer: str) -> bool:
    """Whether the answer's last definition failed only because the plan left a demo out."""
    written = [s for s in plan.statements if answer in s.binds and not s.is_stub]
    if not written or answer in (fate := trace.get(written[-1].index, Fate())).bound:
        return False
    for name in demo_names_in(fate.error, program):
        above = [s for s in program.binders[name] if s.index < written[-1].index]
        if above and not set(above) & set(plan.statements):
            return True
    return False


def demo_names_in(error: str, program: Program) -> set[str]:
    """Python quotes a name that it lacks, however the name was looked up."""
    quoted = set(re.findall(r"'(\w+)'", error))
    return {name for name in quoted if any(s.is_provided for s in program.binders.get(name, ()))}


def _may_supply(statement: Statement, lacking: str) -> bool:
    """A mistyped name appears nowhere else, and is worth no further run."""
    name = re.search(r"(?:Error: name|has no attribute) '(\w+)'", lacking)
    return name is None or name[1] in statement.text or statement.uses_strings


def _may_act_unseen(statements: list[Statement], behind: Slice) -> bool:
    """Whether they do more than bind names and print. No text shows how far that reaches.

    It may be through a file, the environment or a library's state, so only a run can tell.
    """
    calls_a_helper = any(
        s.is_definition and not s.is_provided for s in behind.statements if s not in statements
    )
    return calls_a_helper or any(s.changes or s.uses_strings for s in statements)


def _is_demo(statement: Statement) -> bool:
    return statement.is_provided and not (statement.is_import or statement.is_definition)


def _was_too_slow(slicer: Slicer, statement: Statement) -> bool:
    return slicer.trace.get(statement.index, Fate()).ending is Ending.TIME


def _unlike_run_all(slicer: Slicer) -> list[Statement]:
    """The student's statements that failed or lacked a demo, or that a kernel would not reach."""
    troubled, found = _unreadable_cells(slicer.program), []
    for statement in slicer.program.own:
        fate = slicer.trace.get(statement.index, Fate())
        if fate.error or fate.was_retried:
            troubled.add(statement.place.cell)
        if statement.place.cell in troubled or _names_a_demo(slicer, statement):
            found.append(statement)
    return found


def _names_a_demo(slicer: Slicer, statement: Statement) -> bool:
    """It need not fail for that: a `try` or a thread may swallow the error."""
    binders = (slicer.binders(name) for name in statement.mentions - {"grader"})
    return not statement.is_definition and any(b and all(map(_is_demo, b)) for b in binders)


def _unreadable_cells(program: Program) -> set[int]:
    return {place.cell for place, _ in program.broken}


def _reusing(slicer: Slicer, answer: str) -> set[Statement]:
    """Statements that give data to a name of the answer's: one of code, or one that had a value."""
    own = slicer.slice([answer], Reading.CORRECTED)
    return {
        statement
        for name in own.names
        for statement in slicer.binders(name)
        if statement not in own.statements
        and not statement.is_provided
        and not slicer.makes_code(statement, name)
        and (slicer.is_code(name) or statement.index > own.statements[-1].index)
    }


def _in_order(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    return tuple(sorted(statements, key=lambda statement: statement.index))
