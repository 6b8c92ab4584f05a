"""Stop the build of a unit that contradicts itself.

It does so if the reference or a right answer fails a case, the stub passes one, or a known mistake
passes all.
"""

import ast
import re
from collections.abc import Iterator
from importlib.util import find_spec

from nbformat import NotebookNode
from pyflakes.checker import Checker
from pyflakes.messages import UndefinedName

from autograder.build.examples import check_examples
from autograder.build.imports import imported
from autograder.build.unit_build import UnitBuild
from autograder.errors import FairlabError
from autograder.units.importing import place_of
from autograder.units.question import Question
from autograder.units.source import UnitSource, code_of
from autograder.units.unit import Unit
from shared.execution.statements import WRAPPING_MAGIC
from shared.feedback.cases import CaseSet
from shared.feedback.verdict import judge

_FROM_IPYTHON = {"display", "get_ipython", "In", "Out", "_"}


def check_for_contradictions(build: UnitBuild) -> list[str]:
    """Raise FairlabError at a unit's first contradiction. Return what could not be checked."""
    _check_names(build.unit.source)
    # Recording comes first, so that a broken reference is blamed before what is compared with it.
    recorded = [*build.public.values(), *build.hidden.values()]
    if build.has_checked_cases:  # only prose has changed since they passed the checks below
        return list(check_examples(build.unit))
    _check_set_up(build.unit)
    unchecked = list(check_examples(build.unit))
    for cases in recorded:
        _check_right_answers(build.unit.questions[cases.question], cases)
    for name, hidden in build.hidden.items():
        _check_mistakes(build.unit.questions[name], [build.public[name], hidden])
    return unchecked


def _check_mistakes(question: Question, recorded: list[CaseSet]) -> None:
    """Refuse a known mistake that passes every case, public and hidden."""
    for number, mistake in enumerate(question.mistakes):
        if all(judge(cases, cases.mistakes[number].outcomes).passed for cases in recorded):
            raise FairlabError(
                f"{place_of(mistake.function)}: `{mistake.name}` is listed as a known mistake of "
                f"{question.name}, but passes every case. If it is wrong, mend the reference or "
                "add a case that shows it. If it is right, list it with @question.right."
            )


def _check_right_answers(question: Question, cases: CaseSet) -> None:
    for function in question.right_answers:
        for verdict in judge(cases, cases.run(function)).cases:
            if failure := verdict.failure:
                raise FairlabError(
                    f"{place_of(function)}: `{function.__name__}` is listed as a right answer "
                    f'to {cases.question}, but fails the case "{verdict.case.name}": '
                    f"{failure.claim}\n{failure.detail}\n"
                    "Mend it, the reference or the case. If it is wrong, make it a known "
                    "mistake with @question.wrong."
                )


def _check_names(source: UnitSource) -> None:
    """Refuse a provided cell that uses a name which no cell of the students' defines."""
    program = ast.Module(body=[], type_ignores=[])
    cell_of: dict[int, tuple[NotebookNode, int]] = {}  # by line of the program
    known = set(_FROM_IPYTHON)
    for cell in source.cells:
        if cell.cell_type != "code":
            continue
        code = _as_students_get(source, cell)
        if wrapping := WRAPPING_MAGIC.match(code):
            code = "pass" + "\n" * wrapping[0].count("\n") + code[wrapping.end() :]
        # What another magic assigns is inside a string, where nothing can see it.
        for magic in re.findall(r"(?ms)^%%.*|^\s*%[^\n]*", code):
            known.update(re.findall(r"\w+", magic))
        known.update(re.findall(r"""["'](\w+)["'] in (?:globals|locals|dir)\(\)""", code))
        program.body += ast.increment_lineno(code_of(code), len(cell_of)).body
        for line in range(1, code.count("\n") + 2):
            cell_of[len(cell_of) + 1] = cell, line
    undefined = [m for m in Checker(program, builtins=known).messages if type(m) is UndefinedName]
    for message in sorted(undefined, key=lambda message: message.lineno):
        cell, line = cell_of[message.lineno]
        place = source.place_of(cell, 1 if "answer" in cell.metadata else line)
        raise FairlabError(
            f"{place}: `{message.message_args[0]}` is not defined when students run this line. "
            "Check its spelling, or define or import it in an earlier cell. What an answer's "
            "module imports or defines for the answer's own use does not reach students."
        )


def _check_set_up(unit: Unit) -> None:
    """Refuse a provided cell that imports what does not exist, or makes another unit's checker."""
    for cell, statement in _provided_statements(unit.source):
        if problem := _failing_import(statement) or _other_checker(statement, unit.name):
            raise FairlabError(f"{unit.source.place_of(cell, statement.lineno)}: {problem}")


def _provided_statements(source: UnitSource) -> Iterator[tuple[NotebookNode, ast.stmt]]:
    for cell in source.cells:
        if cell.cell_type == "code" and "answer" not in cell.metadata:
            yield from ((cell, statement) for statement in code_of(cell.source).body)


def _failing_import(statement: ast.stmt) -> str:
    """Return why an import fails, or "". A library that only students install is not tried."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return ""
    if any(name.startswith(("solutions.", "shared.demos.")) for name in imported(statement)):
        return ""  # a course's own modules are imported under other names
    try:
        exec(ast.unparse(statement), {})
    except ImportError as error:
        package = (error.name or "").split(".")[0]
        if package and find_spec(package):
            return f"this import fails when students run it: {error}. Check its spelling."
    return ""


def _other_checker(statement: ast.stmt, unit: str) -> str:
    match statement:
        case ast.Assign(value=ast.Call(ast.Name("Checker"), [ast.Constant(name)])) if name != unit:
            return f'this makes the checker of {name!r}. Write `Checker("{unit}")`.'
    return ""


def _as_students_get(source: UnitSource, cell: NotebookNode) -> str:
    if (name := cell.metadata.get("answer")) is None:
        return str(cell.source)
    needs = [d.text for d in source.signature_needs(name) if not source.is_answer(d)]
    return "\n".join([*needs, f"{name} = ..."])
