"""A notebook as it is saved, with the student's own modules beside it."""

import ast
from pathlib import Path

from shared.feedback.suite import Suite
from shared.reading.cells import Cell, notebook_cells
from shared.reading.plan import Slice
from shared.reading.program import Program
from shared.reading.statements import Role, Statement

_NOT_THE_STUDENTS = {"shared", "tests", "data", "venv", "start.py"}


def read_saved(suite: Suite, notebook: Path) -> Program:
    folder = notebook.parent
    paths = {p.relative_to(folder): p for p in [*folder.glob("*.py"), *folder.glob("*/*.py")]}
    modules = {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if name.parts[0] not in _NOT_THE_STUDENTS and not name.parts[0].startswith(".")
    }
    program = Program(notebook_cells(notebook.read_bytes()), suite.answers, modules)
    program.supply_imports(suite.imports)
    return program


def answers_ahead(suite: Suite, saved: Program, history: list[str]) -> list[str]:
    """The answers for which the kernel last ran code that the saved file does not hold."""
    cells = [Cell(f"run {number}", "code", source) for number, source in enumerate(history)]
    live = Program(cells, suite.answers, saved.modules)
    kept = {ast.dump(statement.node) for statement in saved.statements}

    def is_unsaved(statement: Statement) -> bool:
        if statement.role in (Role.IMPORT, Role.STUB):
            return False
        is_latest = any(live.bindings[name][-1] is statement for name in statement.binds)
        return (is_latest or not statement.binds) and ast.dump(statement.node) not in kept

    return [name for name in suite.questions if any(map(is_unsaved, Slice(live, name).statements))]
