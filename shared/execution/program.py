"""A notebook as a list of statements, with what its text says of each answer."""

import __future__

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from shared.execution.imports import may_import
from shared.execution.parse import Broken, Parsed, magic_call, parse
from shared.execution.statements import Place, Statement, analyse
from shared.feedback.display import cut
from shared.feedback.suite import Suite
from shared.notebook.cells import Cell, Unreadable, script_cells
from shared.notebook.provided import digest, provided_digests

_SUPPLIED = Place(0, "the notebook's imports")


class Listing:
    """The statements of a notebook or of a module."""

    def __init__(self, provided: frozenset[str] = frozenset()) -> None:
        self.statements: list[Statement] = []
        self.broken: list[tuple[Place, Broken]] = []
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        self._provided = provided
        self._flags = 0

    def add(self, pieces: list[Parsed | Broken], place: Place) -> None:
        for piece in pieces:
            if isinstance(piece, Broken):
                self.broken.append((place, piece))
                continue
            try:
                self._add(piece, replace(place, is_last=piece is pieces[-1]))
            except (SyntaxError, RecursionError) as error:
                line = getattr(error, "lineno", None) or piece.node.lineno
                culprit = "".join(piece.text.split("\n")[line - piece.node.lineno :][:1]).strip()
                message = f"{type(error).__name__}: {error.args[0]}"
                self.broken.append((place, Broken(piece.text, line, culprit, message)))

    def _add(self, piece: Parsed, place: Place) -> None:
        is_provided = digest(piece.text) in self._provided
        statement = analyse(piece, len(self.statements), place, is_provided, self._flags)
        if "__future__.annotations" in statement.imports:
            self._flags = __future__.annotations.compiler_flag
        self.statements.append(statement)
        for name in statement.binds:
            self.binders[name].append(statement)


class Program(Listing):
    """`files` holds the student's own files, by path."""

    def __init__(
        self, cells: list[Cell], suite: Suite, files: Mapping[str, bytes] | None = None
    ) -> None:
        super().__init__(provided_digests(suite))
        self.cells = cells
        self.answers = frozenset(suite.answers)
        code = [cell for cell in cells if cell.kind == "code" and cell.source.strip()]
        parsed = [list(parse(cell.source, cell.first_line)) for cell in code]
        pieces = [piece for cell in parsed for piece in cell if isinstance(piece, Parsed)]
        # These stand in for the notebook's own imports, should their cell be gone.
        deleted = set(suite.imports.values()) - {piece.text for piece in pieces}
        self.add(list(parse("\n".join(sorted(deleted)))), _SUPPLIED)
        for number, (cell, cell_pieces) in enumerate(zip(code, parsed, strict=True), 1):
            self.add(cell_pieces, Place(number, cell.label))
        self.own = [statement for statement in self.statements if not statement.is_provided]
        self.modules = _modules_named(self.own, dict(files or {}) | _written_by_magics(pieces))

    @property
    def sources(self) -> dict[str, str]:
        """The code by label, for tracebacks. The cells of a script share one label."""
        sources: dict[str, str] = defaultdict(str)
        for cell in self.cells:
            if cell.kind == "code":
                sources[cell.label] += cell.source
        return dict(sources)

    def is_own_module(self, dotted_name: str) -> bool:
        return any(_module_name(path) in dotted_name.split(".") for path in self.modules)

    def foreign_imports(self, statement: Statement, libraries: list[str]) -> list[str]:
        """Those that the grader does not have."""
        foreign = (name for name in statement.imports if not may_import(name, libraries))
        return sorted({name.split(".")[0] for name in foreign if not self.is_own_module(name)})

    def seems_written(self, name: str) -> bool:
        """Only a run can tell for sure."""
        listings = [self, *self.modules.values()]
        binders = [s for listing in listings for s in listing.binders.get(name, ())]
        by_string = (s for s in self.own if s.uses_strings and name in s.mentions)
        return any(not s.is_stub for s in [*binders, *by_string])

    def mentions(self, name: str) -> bool:
        """Whether the answer's cell is here at all: worked, untouched or damaged."""
        return name in self.binders or self.seems_written(name) or bool(self.damaged_code(name))

    def damaged_code(self, name: str) -> str:
        """The answer's text, if it has a syntax error or lies in a text cell."""
        if found := self._broken_definitions([name]):
            return found[-1][1].text
        return cell.source if (cell := self._text_cell(name)) else ""

    def syntax_errors(self, names: Iterable[str]) -> list[str]:
        """The errors in statements that seem to define one of `names`."""
        return [
            f"{place.label}, line {broken.line}\n  {cut(broken.culprit, 200)}\n"
            f"{cut(broken.message, 300)}"
            for place, broken in self._broken_definitions(names)
        ]

    def why_missing(self, name: str) -> str:
        """What the text says of an answer that no run has made."""
        if errors := self.syntax_errors([name]):
            return f"Python cannot read it:\n{errors[-1]}"
        if cell := self._text_cell(name):
            return (
                f"its code is in {cell.label}, which is a {cell.kind.capitalize()} cell and so "
                "never runs. A stray key does that. Select the cell and change its type to Code."
            )
        binders = self.binders.get(name, [])
        if written := [s for s in binders if not s.is_stub]:
            return f"running {written[-1].place.label} did not make a function `{name}`."
        for path, module in self.modules.items():
            if any(not s.is_stub for s in module.binders.get(name, ())):
                return f"it is in {path}, but running the notebook did not take it from there."
        if binders:
            return f"still to do ({binders[-1].place.label})."
        return f"no function `{name}` is defined. Was it renamed, or its cell deleted?"

    def _broken_definitions(self, names: Iterable[str]) -> list[tuple[Place, Broken]]:
        either = "|".join(map(re.escape, names)) or "(?!)"
        defines = rf"(?m)^\s*(?:(?:def|class)\s+(?:{either})\b|(?:{either})\s*=)"
        everywhere = [pair for listing in [*self.modules.values(), self] for pair in listing.broken]
        return [(place, broken) for place, broken in everywhere if re.search(defines, broken.text)]

    def _text_cell(self, name: str) -> Cell | None:
        definition = re.compile(rf"^[# ]*(?:def\s+{name}\s*\(|class\s+{name}[(:])", re.MULTILINE)
        found = [c for c in self.cells if c.kind != "code" and definition.search(c.source)]
        return found[-1] if found else None


def _written_by_magics(pieces: list[Parsed]) -> dict[str, bytes]:
    files: dict[str, bytes] = defaultdict(bytes)
    for magic, options, body in filter(None, (magic_call(piece.node) for piece in pieces)):
        if magic in ("writefile", "file") and options.split():
            files[options.split()[-1]] += body.encode(errors="replace")
    return files


def _modules_named(statements: list[Statement], files: dict[str, bytes]) -> dict[str, Listing]:
    """The student's modules that these statements import or run, themselves or through others."""
    modules: dict[str, Listing] = {}
    waiting = [statements]
    for batch in waiting:
        names = {part for s in batch for name in s.imports for part in name.split(".")}
        names.update(*(s.mentions for s in batch if s.uses_strings))
        for path in sorted(files.keys() - modules.keys()):
            if path.endswith(".py") and _module_name(path) in names:
                modules[path] = _module(PurePosixPath(path).name, files[path])
                waiting.append(modules[path].statements)
    return modules


def _module(name: str, content: bytes) -> Listing:
    listing = Listing()
    try:
        source = "".join(cell.source for cell in script_cells(content, name))
    except Unreadable:
        return listing
    listing.add(list(parse(source)), Place(0, name))
    return listing


def _module_name(path: str) -> str:
    pure = PurePosixPath(path)
    return pure.parent.name if pure.stem == "__init__" else pure.stem
