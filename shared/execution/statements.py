"""Cut a cell into its top-level statements, and list the names in each.

What Python cannot parse, a magic or a syntax error, stays as text for IPython to deal with.
"""

import ast
import copy
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

# These only measure or silence their cell, so its statements are run as any others are.
WRAPPING_MAGIC = re.compile(r"(\s*)%%(?:time|prun.*|capture)[ \t]*(?:#.*)?\n")
MAX_JOINS = 300  # in one cell, so that a thousand unclosed brackets are read quickly

_STARTS_A_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b|\.\.\.)[^\s#)\]}]")
_UNFINISHED = ("never closed", "triple-quoted", "EOF")
_WORD = re.compile(r"[^\W\d]\w*")
_QUOTED_WORD = re.compile(r"""["'@](\w+)""")
_DEFINITION = re.compile(r"\b(?:def|class)\s+(\w+)|^(\w+)\s*=", re.MULTILINE)
_RUNS_TEXT = re.compile(
    r"\b(?:eval|exec|globals|locals|vars|get_ipython|__main__)\b|import \*|^\s*%", re.MULTILINE
)


class StatementKind(Enum):
    IMPORT = auto()
    FUNCTION = auto()  # with no decorator
    DEFINITION = auto()  # a class, or a decorated function
    CONSTANT = auto()  # a name for a number or a string
    OTHER = auto()
    TEXT = auto()  # not parsed


@dataclass(frozen=True, eq=False)
class Statement:
    """Code that is run in one step: a top-level statement, or in a full run a whole cell."""

    text: str
    kind: StatementKind = StatementKind.TEXT
    line: int = 1
    cell: int = 0  # counts the code cells from 1, as Run All does
    label: str = ""  # where a student finds the cell
    is_provided: bool = False  # it came with the notebook
    defines: frozenset[str] = field(default_factory=frozenset)  # may make these mean a function
    stubs: frozenset[str] = field(default_factory=frozenset)  # those of them that have no body yet
    imports: frozenset[str] = field(default_factory=frozenset)  # dotted names, anywhere in it

    @property
    def is_definition(self) -> bool:
        """Return True for an import, a `def` or a `class`."""
        return self.kind in (StatementKind.IMPORT, StatementKind.FUNCTION, StatementKind.DEFINITION)

    @cached_property
    def runs_text(self) -> bool:
        """Return True if it may use or bind names that are not in its syntax, as `exec` does."""
        return bool(_RUNS_TEXT.search(self.text))

    @property
    def binds(self) -> frozenset[str]:
        return self._names[0]

    @property
    def reads(self) -> frozenset[str]:
        """Return the global names that it reads, in the functions that it defines too."""
        return self._names[1]

    @cached_property
    def mentions(self) -> frozenset[str]:
        """Return the names that it reads, and those that it may look up by a string."""
        return self.reads | frozenset(_QUOTED_WORD.findall(self.text))

    @cached_property
    def _names(self) -> tuple[frozenset[str], frozenset[str]]:
        binds, reads = set[str](), set[str]()
        table = _symbols(self.text)
        if table is None or self.runs_text:
            text = self.text.replace("\\n", "\n")
            binds.update(first or second for first, second in _DEFINITION.findall(text))
            reads.update(_WORD.findall(text))
        scopes = [table] if table else []
        for scope in scopes:
            scopes += scope.get_children()
            for symbol in scope.get_symbols():
                if scope is table or symbol.is_global():
                    if symbol.is_referenced():
                        reads.add(symbol.get_name())
                    if symbol.is_assigned() or symbol.is_imported():
                        binds.add(symbol.get_name())
        return frozenset(binds), frozenset(reads)


def split_cell(source: str, first_line: int = 1) -> list[Statement]:
    """Return a cell's statements, with one for each name of an import."""
    if magic := WRAPPING_MAGIC.match(source):
        return split_cell(source[magic.end() :], first_line + magic[0].count("\n"))
    if source.lstrip().startswith("%%"):
        return [Statement(source, line=first_line)]
    parsed = _parse(source)
    if isinstance(parsed, ast.Module):
        return list(_statements(parsed, source, first_line))
    return list(_split_by_indentation(source, first_line))


def named_by(names: Iterable[str], offered: Mapping[str, list[Statement]]) -> set[Statement]:
    """Return the statements that are `offered` under these names, or under names that they use."""
    found, wanted = set[Statement](), list(dict.fromkeys(names))
    for name in wanted:  # it grows while it is read
        for statement in offered.get(name, ()):
            if statement not in found and statement.kind is not StatementKind.IMPORT:
                wanted += statement.mentions
            found.add(statement)
    return found


def imported(tree: ast.AST) -> Iterator[str]:
    """Yield the dotted name of everything that `tree` imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _parse(source: str) -> ast.Module | Exception:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error


def _symbols(source: str) -> symtable.SymbolTable | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # noqa: SIM117
        with warnings.catch_warnings(action="ignore"):
            return symtable.symtable(source, "cell", "exec")
    return None


def _split_by_indentation(source: str, first_line: int) -> Iterator[Statement]:
    """Cut at each unindented line, so that a syntax error costs one statement."""
    lines = source.split("\n")
    starts, is_decorated = [0], False
    for index, line in enumerate(lines):
        if _STARTS_A_STATEMENT.match(line):
            if index and not is_decorated:
                starts.append(index)
            is_decorated = line.startswith("@")
    chunks = ["\n".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    first = joins = 0
    while first < len(chunks):
        last, text = first, chunks[first]
        parsed = _parse(text)
        # A string or a bracket may hold unindented lines.
        while _is_unfinished(parsed) and last + 1 < len(chunks) and joins < MAX_JOINS:
            last, joins = last + 1, joins + 1
            parsed = _parse(text := f"{text}\n{chunks[last]}")
        if isinstance(parsed, ast.Module):
            yield from _statements(parsed, text, first_line + starts[first])
            first = last
        else:
            defines = frozenset(re.findall(r"\A\W*(?:def|class)\s+(\w+)", chunks[first]))
            yield Statement(chunks[first], line=first_line + starts[first], defines=defines)
        first += 1


def _is_unfinished(parsed: object) -> bool:
    return isinstance(parsed, SyntaxError) and any(sign in parsed.msg for sign in _UNFINISHED)


def _statements(tree: ast.Module, source: str, first_line: int) -> Iterator[Statement]:
    lines = source.split("\n")
    for node in tree.body:
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[start - 1 : node.end_lineno])
        if ";" in text and not hasattr(node, "body"):  # it may share a line with another
            text = ast.get_source_segment(source, node) or text
        line = first_line + start - 1
        if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            # One name that cannot be imported must not take the others with it.
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield _statement(single, ast.unparse(single), line)
        else:
            yield _statement(node, text, line)


def _statement(node: ast.stmt, text: str, line: int) -> Statement:
    kind, defines = StatementKind.OTHER, []
    match node:
        case ast.Import():
            kind = StatementKind.IMPORT
        case ast.ImportFrom(names=[alias]):
            kind, defines = StatementKind.IMPORT, [alias.asname or alias.name]
        case ast.FunctionDef(decorator_list=[]):
            kind, defines = StatementKind.FUNCTION, [node.name]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            kind, defines = StatementKind.DEFINITION, [node.name]
        case ast.Assign([ast.Name()], ast.Constant()):
            kind = StatementKind.CONSTANT
        case ast.Assign([ast.Name(name)], ast.Lambda() | ast.Name()):
            defines = [name]
    return Statement(
        text,
        kind,
        line,
        defines=frozenset(defines),
        stubs=frozenset(defines if _is_placeholder(node) else ()),
        imports=frozenset(imported(node) if "import" in text else ()),
    )


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body, bases=[]):
            return all(map(_is_placeholder, body))
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False
