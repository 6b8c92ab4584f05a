"""One top-level statement, compiled, with the names that its text shows.

The names only choose what is worth running. What a statement really binds is seen when it runs.
"""

import __future__

import ast
import dis
import marshal
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from shared.execution.parse import Parsed

_READS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]
_RUN_AT_ONCE = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
# With one of these, a statement may use any name that its strings hold.
_BY_STRING = {"eval", "exec", "globals", "locals", "vars", "get_ipython"}


@dataclass(frozen=True)
class Place:
    cell: int  # counts the code cells from 1, as Run All does
    label: str  # where a student finds it
    is_last: bool = False  # in its cell, so that its value is the cell's output


@dataclass(frozen=True, eq=False)
class Statement:
    index: int
    place: Place
    line: int
    text: str
    is_provided: bool  # it came with the notebook
    code: bytes  # marshalled
    unannotated: bytes  # of a function: its code with the annotations left unevaluated
    is_import: bool
    is_definition: bool  # def or class
    is_stub: bool  # a definition whose body is still to be written
    is_conditional: bool  # it may leave a name of `binds` as it was
    uses_strings: bool
    waits_for: tuple[str, ...]  # it is skipped while one of these answers is a stub
    binds: frozenset[str]
    changes: frozenset[str]  # names whose object it assigns into, or calls a method of
    reads: frozenset[str]  # when it runs
    reads_later: frozenset[str]  # when a function that it defines is called
    imports: frozenset[str]  # dotted module names, anywhere in it

    @property
    def mentions(self) -> frozenset[str]:
        return self.reads | self.reads_later


def analyse(parsed: Parsed, index: int, place: Place, is_provided: bool, flags: int) -> Statement:
    """Raises SyntaxError where a statement parses but does not compile."""
    node = parsed.node
    code = _compiled(node, place, flags)
    unannotated = b""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list and not is_provided:
        lazy = flags | __future__.annotations.compiler_flag
        unannotated = marshal.dumps(_compiled(node, place, lazy))
    reads, nested = _names(code, *_READS), list(_nested(code))
    inner = {name for each in nested for name in _names(each, *_READS, "STORE_GLOBAL")}
    if uses_strings := not _BY_STRING.isdisjoint(reads | inner):
        words = set(re.findall(r"[^\W\d]\w*", parsed.text.replace("\\n", " ")))
        (inner if inner & _BY_STRING else reads).update(words)
    defines = any(each.co_name not in _RUN_AT_ONCE for each in nested)
    is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    return Statement(
        index=index,
        place=place,
        line=node.lineno,
        text=parsed.text,
        is_provided=is_provided,
        code=marshal.dumps(code),
        unannotated=unannotated,
        is_import=isinstance(node, ast.Import | ast.ImportFrom),
        is_definition=is_definition,
        is_stub=is_definition and _is_placeholder(node),
        is_conditional=hasattr(node, "orelse") or hasattr(node, "cases"),
        uses_strings=uses_strings,
        waits_for=parsed.waits_for,
        binds=frozenset(_names(code, "STORE_NAME", "STORE_GLOBAL")),
        changes=frozenset(() if is_definition else _changed(node)),
        reads=frozenset(reads if defines else reads | inner),
        reads_later=frozenset(inner if defines else ()),
        imports=frozenset(imported(node) if "import" in parsed.text else ()),
    )


def imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _compiled(node: ast.stmt, place: Place, flags: int) -> CodeType:
    tree: ast.Module | ast.Expression = ast.Module([node], [])
    if isinstance(node, ast.Expr):
        tree = ast.Expression(node.value)
    mode = "eval" if isinstance(tree, ast.Expression) else "exec"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(tree, place.label, mode, flags, dont_inherit=True)
    return code


def _names(code: CodeType, *operations: str) -> set[str]:
    """The names that these operations take. `dis` would make reading a notebook twice as slow."""
    wanted = {dis.opmap[name] for name in operations if name in dis.opmap}
    names, high = set(), 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in wanted:
            has_flag = operation == _LOAD_GLOBAL and sys.version_info >= (3, 11)
            names.add(code.co_names[(high | low) >> 1 if has_flag else high | low])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    return names


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body, bases=[]):
            return all(map(_is_placeholder, body))
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def _changed(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                target: ast.expr = node
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                target = method
            case _:
                continue
        while isinstance(target, ast.Subscript | ast.Attribute | ast.Call):
            target = target.func if isinstance(target, ast.Call) else target.value
        if isinstance(target, ast.Name):
            yield target.id
