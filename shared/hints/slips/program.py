"""A student's answer and its helpers as syntax trees, which can be edited in the live functions."""

import ast
import copy
import inspect
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

from shared.feedback.source import is_students, lines_of, tree_of

MAX_FUNCTIONS = 12
MAX_NODES = 3000  # in one function; answers have a few hundred


@dataclass(frozen=True, eq=False)
class EditableFunction:
    """One function of the student's, with the syntax tree that edits are made in."""

    function: FunctionType
    tree: ast.FunctionDef
    lines: list[str]  # of the cell or file that defines it

    @property
    def parameters(self) -> list[ast.arg]:
        """Return the named parameters, in order."""
        arguments = self.tree.args
        return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]

    def compiled(self, tree: ast.FunctionDef | None = None) -> CodeType:
        """Return the code of the function's tree as it now stands, or of another tree."""
        module = ast.Module([tree or self.tree], [])
        code = compile(module, self.function.__code__.co_filename, "exec", dont_inherit=True)
        return next(constant for constant in code.co_consts if isinstance(constant, CodeType))

    @contextmanager
    def running(self, code: CodeType) -> Iterator[None]:
        """Put `code` into the function object for a block, so that every caller gets it."""
        before, self.function.__code__ = self.function.__code__, code
        try:
            yield
        finally:
            self.function.__code__ = before


@dataclass(frozen=True, eq=False)
class CodeEdit:
    """One edit: `holder.field`, or its item `index`, becomes `new`. Students are shown `focus`."""

    editable: EditableFunction
    cost: float  # from 1, for the likeliest slips, to 4.5
    focus: ast.AST
    holder: ast.AST
    field: str
    index: int | None
    new: Any  # a node, a list of statements, or an expression's text
    verb: str = "change"  # the kind of finding that it makes
    repeats: tuple["CodeEdit", ...] = ()  # the same edit of other expressions, made along with it

    @contextmanager
    def applied(self, with_positions: bool = True) -> Iterator[None]:
        """Make the edit in the tree for a block. Positions serve only to point, and take time."""
        before = getattr(self.holder, self.field)
        new = self.new
        if isinstance(new, str):
            new = parsed(new, self.focus) if with_positions else ast.parse(new, mode="eval").body
        if self.index is not None:
            new = [*before[: self.index], new, *before[self.index + 1 :]]
        setattr(self.holder, self.field, new)
        try:
            with ExitStack() as stack:
                for repeat in self.repeats:
                    stack.enter_context(repeat.applied(with_positions))
                yield
        finally:
            setattr(self.holder, self.field, before)


def parsed(text: str, place: ast.AST) -> ast.expr:
    """Return the expression `text`, with every node of it at the position of `place`."""
    expression = ast.parse(text, mode="eval").body
    position = {name: getattr(place, name) for name in ast.expr._attributes}
    for node in ast.walk(expression):
        if node._attributes:
            vars(node).update(position)
    return expression


def editable_functions(answer: Any, settled: Collection[str]) -> list[EditableFunction]:
    """Return the answer, then the helpers that it reaches, but not through a `settled` name."""
    functions = list(_functions_in(answer))
    for function in functions:
        names = sorted(set(_names_in(function.__code__)) - set(settled))
        scopes = [function.__globals__]
        scopes += [vars(module) for name in names if _is_own(module := scopes[0].get(name))]
        for found in (scope.get(name) for scope in scopes for name in names):
            functions += [other for other in _functions_in(found) if other not in functions]
    return [editable for function in functions[:MAX_FUNCTIONS] if (editable := _editable(function))]


def _is_own(module: Any) -> bool:
    path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return path is not None and is_students(path)


def _functions_in(value: Any) -> Iterator[FunctionType]:
    """Yield a student's function itself, or the methods of their class."""
    for member in vars(value).values() if isinstance(value, type) else [value]:
        if isinstance(member, property):
            member = member.fget
        if callable(member) and not isinstance(member, type):
            member = inspect.unwrap(member)
        if isinstance(member, FunctionType) and is_students(member.__code__.co_filename):
            yield member


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _editable(function: FunctionType) -> EditableFunction | None:
    code = function.__code__
    found = [node for node in ast.walk(tree_of(code.co_filename)) if _defines(node, code)]
    # A closure's code cannot be compiled apart from what is around it.
    if len(found) != 1 or code.co_freevars or sum(1 for _ in ast.walk(found[0])) > MAX_NODES:
        return None
    return EditableFunction(function, _bare(copy.deepcopy(found[0])), lines_of(code.co_filename))


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
    if not isinstance(node, ast.FunctionDef) or node.name != code.co_name:
        return False
    first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
    return first == code.co_firstlineno


def _bare(node: Any) -> ast.FunctionDef:
    """Return a function without its decorators, defaults, annotations and docstring."""
    tree: Any = ast.copy_location(ast.parse("def your_lambda(): pass").body[0], node)
    if isinstance(node, ast.Lambda):
        tree.body = [ast.copy_location(ast.Return(node.body), node.body)]
    else:
        tree.name, tree.body = node.name, node.body[bool(ast.get_docstring(node)) :] or node.body
    tree.args = node.args
    tree.args.defaults, tree.args.kw_defaults = [], [None] * len(tree.args.kwonlyargs)
    for argument in ast.walk(tree.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return tree


@dataclass(frozen=True)
class NodePosition:
    """Where a node hangs in its tree."""

    node: ast.AST
    holder: ast.AST
    field: str
    index: int | None


def positions_in(holder: ast.AST) -> Iterator[NodePosition]:
    """Yield every statement and expression that can bear on the result, parents first."""
    for field, value in ast.iter_fields(holder):
        if field in ("annotation", "returns", "pattern", "type", "msg"):
            continue
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST) and not _is_inert(node):
                if isinstance(node, ast.expr | ast.stmt):
                    yield NodePosition(node, holder, field, index)
                yield from positions_in(node)


def _is_inert(node: ast.AST) -> bool:
    is_print = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "display")
    return is_print or isinstance(node, ast.JoinedStr | ast.Raise)
