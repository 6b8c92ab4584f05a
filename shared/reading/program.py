"""A notebook as a list of statements, with what can be said of each answer before it runs."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from shared.feedback.display import cut
from shared.reading.cells import Cell, Unreadable, script_cells
from shared.reading.parse import Broken, WrittenFile, parse
from shared.reading.statements import Role, Statement, analyse, used_as_code

FUNCTION_ROLES = (Role.IMPORT, Role.DEFINITION, Role.OTHER)


class Program:
    """`modules` holds the Python files beside the notebook, by relative path."""

    def __init__(
        self, cells: list[Cell], answers: Iterable[str], modules: Mapping[str, bytes] | None = None
    ) -> None:
        self.cells = cells
        self.answers = frozenset(answers)
        self.modules = dict(modules or {})
        self.statements: list[Statement] = []
        self.broken: list[tuple[str, Broken]] = []
        self.bindings: dict[str, list[Statement]] = defaultdict(list)
        self._module_programs: dict[str, Program | None] = {}
        for cell in cells:
            if cell.kind == "code":
                self._add(cell)

    def supply_imports(self, imports: Mapping[str, str]) -> None:
        """Stand in for those of the stub's own imports whose cell is gone."""
        missing = [
            statement
            for name, statement in imports.items()
            if all(s.role is Role.LITERAL for s in self.bindings.get(name, ()))
            and (name not in self.bindings or name in self.called_in_functions)
        ]
        self._add(Cell("the notebook's imports", "code", "\n".join(missing)))

    def foreign_imports(self, imports: Iterable[str], libraries: Iterable[str]) -> list[str]:
        """Those of `imports` that the grader's image does not have."""
        own = {part for path in self.modules for part in PurePosixPath(path).with_suffix("").parts}
        known = {*sys.stdlib_module_names, *libraries, *own, "shared", "IPython", "mpl_toolkits"}
        return sorted({name.split(".")[0] for name in imports} - known)

    def imported_modules(self) -> set[str]:
        """The paths of the student's own files that this imports, itself or through them."""
        for statement in self.statements:
            for name in statement.imports:
                self.module(name)
        found = set(self._module_programs)
        for program in filter(None, self._module_programs.values()):
            found |= program.imported_modules()
        return found

    def _add(self, cell: Cell) -> None:
        for piece in parse(cell.source, cell.first_line):
            if isinstance(piece, WrittenFile):
                self.modules[piece.name] = piece.content.encode()
            elif isinstance(piece, Broken):
                self.broken.append((cell.label, piece))
            else:
                try:
                    statement = analyse(piece, len(self.statements), cell.label, self.answers)
                except (SyntaxError, RecursionError) as error:
                    lines = cell.source.split("\n")
                    start = piece.lineno - cell.first_line
                    line = getattr(error, "lineno", None) or piece.lineno
                    text = "".join(lines[line - cell.first_line :][:1]).strip()
                    message = f"{type(error).__name__}: {error.args[0]}"
                    broken = Broken("".join(lines[start:][:1]), line, text, message)
                    self.broken.append((cell.label, broken))
                else:
                    self._bind(statement)

    def _bind(self, statement: Statement) -> None:
        if statement.star_module and (module := self.module(statement.star_module)):
            names = {name for name in module.bindings if module.is_written(name)}
            names |= module.bindings.keys() - self.answers
            statement = replace(statement, binds=frozenset(n for n in names if n[0] != "_"))
        self.statements.append(statement)
        for name in statement.binds:
            self.bindings[name].append(statement)

    def module(self, dotted_name: str) -> "Program | None":
        """The student's own module that an import names, if there is one."""
        parts = dotted_name.split(".")
        for path, content in self.modules.items():
            pure = PurePosixPath(path)
            if (pure.parent.name if pure.stem == "__init__" else pure.stem) not in parts:
                continue
            if path not in self._module_programs:
                others = {name: text for name, text in self.modules.items() if name != path}
                try:
                    program = Program(script_cells(content, pure.name), self.answers, others)
                except Unreadable:
                    program = None
                self._module_programs[path] = program
            return self._module_programs[path]
        return None

    @cached_property
    def called_in_functions(self) -> set[str]:
        definitions = (s.node for s in self.statements if s.role is Role.DEFINITION)
        return set().union(*map(used_as_code, definitions))

    def is_written(self, name: str) -> bool:
        return any(s.role in FUNCTION_ROLES for s in self.bindings.get(name, ()))

    def mentions(self, name: str) -> bool:
        """Whether the answer's cell is here at all: worked, untouched or damaged."""
        return name in self.bindings or self.is_damaged(name)

    def is_damaged(self, name: str) -> bool:
        return bool(self.syntax_errors({name}) or self._text_cell(name))

    def syntax_errors(self, names: Iterable[str], places: Iterable[str] = ()) -> list[str]:
        """The errors in statements that seem to define one of `names`, or lie in `places`."""
        if not self.broken:
            return []
        either = "|".join(names) or "(?!)"
        defines = re.compile(rf"^\s*(?:(?:def|class)\s+(?:{either})\b|(?:{either})\s*=)", re.M)
        return [
            f"{place}, line {broken.line}\n  {cut(broken.text, 200)}\n{cut(broken.message, 300)}"
            for place, broken in self.broken
            if defines.search(broken.source) or (place in places and place.startswith("cell"))
        ]

    def why_missing(self, name: str) -> str | None:
        """Why there is no answer to run, or None if there is one."""
        if self.is_written(name):
            return None
        if errors := self.syntax_errors({name}):
            return f"Python cannot read it:\n{errors[-1]}"
        if cell := self._text_cell(name):
            return (
                f"its code is in {cell.label}, which is a {cell.kind.capitalize()} cell and so "
                "never runs. A stray key does that. Select the cell and change its type to Code."
            )
        if stubs := [s for s in self.bindings.get(name, ()) if s.role is Role.STUB]:
            return f"still to do ({stubs[-1].place})."
        return f"no function `{name}` is defined. Was it renamed, or its cell deleted?"

    def fingerprint(self) -> tuple[str, ...]:
        """The same for two copies whose code differs in layout and comments only."""
        texts = [ast.dump(statement.node) for statement in self.statements]
        return (*texts, *(broken.source for _, broken in self.broken))

    def _text_cell(self, name: str) -> Cell | None:
        definition = re.compile(rf"^[# ]*def\s+{name}\s*\(", re.MULTILINE)
        found = [c for c in self.cells if c.kind != "code" and definition.search(c.source)]
        return found[-1] if found else None
