"""A notebook's code: which of it is the student's, and which belongs to each answer.

A stub never replaces an answer. If the last definition needs a package that the grader lacks, no
earlier one is graded in its place. An answer in a Markdown cell loses its question.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from shared.execution.statements import Statement, StatementKind, named_by, split_cell
from shared.feedback.suite import Suite
from shared.notebook.cells import Cell, Unreadable, script_cells
from shared.notebook.handout import Handout
from shared.notebook.matching import untouched_code
from shared.notebook.tags import Role

_HAS_DEFINITIONS = re.compile(r"^(?:def|class|import|from) ", re.MULTILINE)
_FUNCTION = re.compile(r"^def ", re.MULTILINE)
_WRITES_A_FILE = re.compile(r"\s*%%(?:write)?file\b.*?(\S+)[ \t]*\n")


class Program:
    """A notebook or script, with the student's own `files` by path. Reading it runs nothing.

    A statement is *provided* if the notebook came with it, and otherwise the student's *own*. A
    *demo* is a provided statement other than an import or a definition.
    """

    def __init__(
        self, cells: Sequence[Cell], suite: Suite, handout: Handout, files: Mapping[str, bytes]
    ) -> None:
        self.answers, self.values = list(suite.answers), list(suite.values)
        self.cells = [Cell(c.label, c.kind, c.source, c.first_line) for c in cells]  # no outputs
        # These stand in for the notebook's own imports, should their cell be gone.
        self._supplied = [
            replace(statement, label="the notebook's imports", is_provided=True)
            for statement in split_cell("\n".join(sorted(set(suite.imports.values()))))
        ]
        self.statements = list(self._supplied)
        self._code_cells: list[Statement] = []
        self._stubs = [cell.source for cell in handout.current.cells if cell.role is Role.ANSWER]
        self._starters = {s[at.start() :] for s in self._stubs if (at := _FUNCTION.search(s))}
        provided_code = "\n".join(["", *handout.provided_code, *suite.imports.values(), ""])
        for cell, is_untouched in zip(cells, untouched_code(cells, handout), strict=True):
            if cell.kind == "code" and cell.source.strip():
                self._add(cell, is_untouched, provided_code)
        self.own = [statement for statement in self.statements if not statement.is_provided]
        self.modules = _modules_named(self.own, files)

    def _add(self, cell: Cell, is_untouched: bool, provided_code: str) -> None:
        number = len(self._code_cells) + 1
        whole = Statement(
            cell.source, StatementKind.TEXT, cell.first_line, number, cell.label, is_untouched
        )
        if is_untouched and not _HAS_DEFINITIONS.search(cell.source):
            self.statements.append(whole)
            self._code_cells.append(whole)
            return
        parts = [
            replace(
                part,
                cell=number,
                label=cell.label,
                is_provided=is_untouched or f"\n{part.text}\n" in provided_code,
            )
            for part in split_cell(cell.source, cell.first_line)
        ]
        # A stub with starter code has a body, and is known by its text.
        parts = [replace(p, stubs=p.defines) if p.text in self._starters else p for p in parts]
        self.statements += parts
        is_stub = {name: name in part.stubs for part in parts for name in part.defines}
        self._code_cells.append(
            replace(
                whole,
                defines=frozenset(is_stub),
                stubs=frozenset(name for name in is_stub if is_stub[name]),
                imports=frozenset(name for part in parts for name in part.imports),
            )
        )

    @cached_property
    def quick_run(self) -> tuple[Statement, ...]:
        """Return the student's statements, with the provided imports and definitions they name."""
        return self._with_what_they_name(self.own, self.answers)

    def quick_run_for(self, answers: Iterable[str]) -> tuple[Statement, ...]:
        """Return the quick run, less the functions that no statement and none of `answers` names.

        Defining a function does nothing, but importing torch for its signature takes seconds.
        """
        if self.modules or any(statement.runs_text for statement in self.own):
            return self.quick_run
        acting = [
            statement for statement in self.own if statement.kind is not StatementKind.FUNCTION
        ]
        return self._with_what_they_name(acting, answers)

    def _with_what_they_name(
        self, statements: list[Statement], names: Iterable[str]
    ) -> tuple[Statement, ...]:
        wanted = ["*", *names, *(name for statement in statements for name in statement.mentions)]
        chosen = named_by(wanted, self._definitions).union(statements)
        return tuple(statement for statement in self.statements if statement in chosen)

    @cached_property
    def _definitions(self) -> dict[str, list[Statement]]:
        """Return the imports and definitions by name. An import also goes by its package's."""
        definitions = defaultdict(list)
        for statement in (each for each in self.statements if each.is_definition):
            names = set(statement.defines or statement.binds)
            if statement.kind is StatementKind.IMPORT:
                names.update(name.partition(".")[0] for name in statement.imports)
            for name in names:
                definitions[name].append(statement)
        return dict(definitions)

    @property
    def full_run(self) -> tuple[Statement, ...]:
        """Return every code cell, after the notebook's imports."""
        return (*self._supplied, *self._code_cells)

    @property
    def sources(self) -> dict[str, str]:
        """Return the code by label, for tracebacks. The cells of a script share one label."""
        sources: dict[str, str] = defaultdict(str)
        for cell in self.cells:
            if cell.kind == "code":
                sources[cell.label] += cell.source
        return dict(sources)

    @cached_property
    def provided_names(self) -> frozenset[str]:
        """Return the names that the provided statements which a quick run leaves out bind."""
        left_out = set(self.statements) - set(self.quick_run)
        return frozenset(name for statement in left_out for name in statement.binds) - {"grader"}

    def definitions(self, answer: str) -> list[Statement]:
        """Return the notebook's statements that define `answer`, but for stubs."""
        return [s for s in self.own if answer in s.defines and answer not in s.stubs]

    def seems_written(self, answer: str) -> bool:
        """Return True if the student's code binds `answer` to something other than a stub."""
        if answer in self.values:
            texts = (statement.text for statement in self.binders(answer))
            return any(all(text not in stub for stub in self._stubs) for text in texts)
        return any(answer not in statement.stubs for statement in self.binders(answer))

    def mentions(self, answer: str) -> bool:
        """Return True if the answer's cell is here at all: worked, untouched or made text."""
        return bool(self.binders(answer) or self.text_cell(answer))

    def text_cell(self, answer: str) -> Cell | None:
        """Return the last Markdown or raw cell that holds the answer's definition."""
        definition = re.compile(rf"(?m)^[# ]*(?:def\s+{answer}\s*\(|class\s+{answer}[(:])")
        found = [c for c in self.cells if c.kind != "code" and definition.search(c.source)]
        return found[-1] if found else None

    def binders(self, name: str) -> list[Statement]:
        """Return the statements of a quick run, and of the student's modules, that bind `name`."""
        return self._binders.get(name, [])

    @cached_property
    def _binders(self) -> dict[str, list[Statement]]:
        in_modules = [statement for module in self.modules.values() for statement in module]
        distinct = {
            s.text if s.kind is StatementKind.IMPORT else s: s
            for s in [*in_modules, *self.quick_run]
        }
        binders = defaultdict(list)
        for statement in distinct.values():
            for name in statement.binds:
                binders[name].append(statement)
        return dict(binders)

    def code_of(self, answer: str) -> list[Statement]:
        """Return an answer with the helpers and imports that it names, but no other answer."""
        written = [s for s in self.binders(answer) if answer not in s.stubs]
        # A later `f = f(x)` is scratch work, and an earlier `def f` a draft.
        defined = [s for s in written if answer in s.defines and s.kind is not StatementKind.IMPORT]
        found = defined[-1:] or written
        for statement in found:  # it grows while it is read
            for name in sorted(statement.reads - set(self.answers)):
                found += [s for s in self.binders(name) if s not in found]
        own = (s for s in found if s.kind is StatementKind.IMPORT or not s.is_provided)
        return sorted(own, key=lambda statement: (statement.cell, statement.line))

    def earlier_called(self, answer: str) -> list[str]:
        """Return the answers above this one that it names, itself or through others."""
        reached = [answer]
        for name in reached:
            names = {read for statement in self.code_of(name) for read in statement.reads}
            reached += sorted(names.intersection(self.answers) - set(reached))
        return [name for name in self.answers[: self.answers.index(answer)] if name in reached]

    def is_unbound(self, name: str) -> bool:
        """Return True if neither Python nor a statement of a quick run gives `name` a value."""
        return not self.binders(name) and not hasattr(builtins, name)


def _modules_named(own: list[Statement], files: Mapping[str, bytes]) -> dict[str, list[Statement]]:
    """Return the statements of the modules that `own` imports or runs, or that those do."""
    sources: dict[str, str] = defaultdict(str)
    for path in (path for path in files if path.endswith(".py")):
        with suppress(Unreadable):
            sources[path] = "".join(cell.source for cell in script_cells(files[path], path))
    for statement in own:
        if magic := _WRITES_A_FILE.match(statement.text):
            sources[magic[1]] += statement.text[magic.end() :] + "\n"
    modules: dict[str, list[Statement]] = {}
    waiting = [own] if sources else []
    for batch in waiting:
        names = {part for s in batch for name in s.imports for part in name.split(".")}
        names.update(*(s.reads for s in batch if s.runs_text))
        for path in sorted(sources.keys() - modules.keys()):
            pure = PurePosixPath(path)
            if (pure.parent.name if pure.stem == "__init__" else pure.stem) in names:
                modules[path] = [replace(s, label=pure.name) for s in split_cell(sources[path])]
                waiting.append(modules[path])
    return modules
