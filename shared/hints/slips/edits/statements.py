"""Edits of statements: their order, their indentation, and what becomes of their values."""

import ast
import copy
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from shared.hints.slips.edits.mutations import with_fields
from shared.hints.slips.program import CodeEdit, EditableFunction
from shared.hints.slips.trace import ValueSummary

Block = list[ast.stmt]
_COMPOUND = (ast.For, ast.While, ast.If, ast.With)


def block_edits(
    editable: EditableFunction, holder: ast.AST, field: str, routines: list[str]
) -> Iterator[CodeEdit]:
    """Yield edits of one block. `routines` are calls, such as `optimizer.step()`, it may lack."""
    block: Block = getattr(holder, field)
    for at, statement in enumerate(block):
        before, after = block[:at], block[at + 1 :]

        def edit(cost: float, focus: ast.AST, new: Block, verb: str = "change") -> CodeEdit:
            return CodeEdit(editable, cost, focus, holder, field, None, new, verb)

        for cost, others in _replacements(statement):
            yield edit(cost, statement, [*before, *others, *after])
        if after:
            yield edit(2, statement, [*before, after[0], statement, *after[1:]], "move")
        if after and _are_alike_assignments(statement, after[0]):
            first = with_fields(statement, value=vars(after[0])["value"])
            second = with_fields(after[0], value=vars(statement)["value"])
            yield edit(2, statement, [*before, first, second, *after[1:]], "exchange")
        if after and (joined := _joined(statement, after[0])):
            yield edit(1, after[0], [*before, joined, *after[1:]])
        if len(after) > 1:
            yield edit(3, statement, [*before, *after, statement], "move")
        if len(before) > 1:
            yield edit(3, statement, [statement, *before, *after], "move")
        for call in routines:
            yield edit(
                3, statement, [*before, _statement(call, statement), statement, *after], "add"
            )
            if not after:
                yield edit(3, statement, [*block, _statement(call, statement)], "add")
        if not isinstance(statement, _COMPOUND):
            continue
        body = statement.body
        for inner in body:
            if apart := _with_its_own_counter(inner, statement):
                others = [apart if each is inner else each for each in body]
                yield edit(1, inner, [*before, _holding(statement, others), *after])
        if len(body) > 1:
            yield edit(
                1, body[-1], [*before, _holding(statement, body[:-1]), body[-1], *after], "move"
            )
            yield edit(
                2, body[0], [*before, body[0], _holding(statement, body[1:]), *after], "move"
            )
        if after:
            yield edit(
                1, after[0], [*before, _holding(statement, [*body, after[0]]), *after[1:]], "move"
            )
        for taken, earlier in enumerate(before):
            rest = [*before[:taken], *before[taken + 1 :]]
            yield edit(2, earlier, [*rest, _holding(statement, [earlier, *body]), *after], "move")


def _are_alike_assignments(first: ast.stmt, second: ast.stmt) -> bool:
    return type(first) is type(second) and isinstance(first, ast.Assign | ast.AugAssign)


def _joined(first: ast.stmt, second: ast.stmt) -> ast.stmt | None:
    """Return two statements as one, if the second starts with a sign and so continues the first."""
    match first, second:
        case ast.Assign() | ast.AugAssign() | ast.Return(), ast.Expr(ast.UnaryOp() | ast.BinOp()):
            return _statement(f"{ast.unparse(first)} + {ast.unparse(second)}", first)
    return None


def _with_its_own_counter(inner: ast.stmt, outer: ast.stmt) -> ast.stmt | None:
    """Return an inner loop with a new variable, if it counts with that of the loop around it."""
    match inner, outer:
        case ast.For(target=ast.Name(id=name)), ast.For() if name in ast.unparse(outer.target):
            apart = exchanged(inner, name, f"_{name}", both_ways=False)
            target = ast.copy_location(ast.Name(f"_{name}", ast.Store()), inner)
            return with_fields(apart, target=target, iter=vars(inner)["iter"])
    return None


def _holding(statement: ast.stmt, body: Block) -> Any:
    return with_fields(statement, body=body)


def _replacements(old: ast.stmt) -> Iterator[tuple[float, Block]]:
    nothing = _statement("pass", old)
    match old:
        case ast.Break() | ast.Continue():
            yield 1, [_statement("continue" if isinstance(old, ast.Break) else "break", old)]
            yield 1, [nothing]
        case ast.If(body=body, orelse=orelse):
            yield 2, body
            yield 2, orelse or [nothing]
            match old.test:  # a best-so-far that is compared with, and never updated
                case ast.Compare(left=ast.Name(id=new), comparators=[ast.Name(id=best)]):
                    for text in (f"{best} = {new}", f"{new} = {best}"):
                        yield 2, [_holding(old, [*body, _statement(text, old)])]
            if not orelse:
                loop = ast.While(old.test, body, [])
                yield 1, [ast.copy_location(loop, old)]
            elif len(orelse) == 1 and isinstance(orelse[0], ast.If):
                yield 2, [with_fields(old, orelse=[]), *orelse]
        case ast.For(body=[*first, ast.If() as last], orelse=[]):
            kept, otherwise = _without_else(last)
            if otherwise:  # it was meant for the loop that finds nothing
                yield 1, [with_fields(old, body=[*first, kept], orelse=otherwise)]
        case ast.With(body=body):
            yield 2, body
        case ast.Expr(value=value):
            text = ast.unparse(value)
            yield 1, [_statement(f"return ({text})", old)]
            if not isinstance(value, ast.Call):
                yield 1, [_statement(f"({text})()", old)]
            # As in `np.sort(x)` or `table.dropna()`, whose result is lost.
            for name in dict.fromkeys(n.id for n in ast.walk(value) if isinstance(n, ast.Name)):
                yield 1, [_statement(f"{name} = ({text})", old)]
        case ast.AugAssign(target=target, value=value):
            yield 1, [ast.copy_location(ast.Assign([target], value), old)]
            if isinstance(target, ast.Subscript):  # an index that comes twice is added to once
                parts = ", ".join(map(ast.unparse, (target.value, target.slice, value)))
                with suppress(SyntaxError):  # a slice is no argument
                    yield 2, [_statement(f"_np.add.at({parts})", old)]
            long_form = ast.unparse(ast.BinOp(target, old.op, value))
            yield 2, [_statement(f"{ast.unparse(target)} = {long_form}", old)]
        case ast.Assign(targets=[_, _, *_] as targets, value=value):  # they are all one object
            yield 1, [ast.copy_location(ast.Assign([each], value), old) for each in targets]
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            if isinstance(value, ast.Name):
                yield 1, [_statement(f"{ast.unparse(old)}.copy()", old)]
            yield 1.5, [ast.copy_location(ast.AugAssign(target, ast.Add(), value), old)]
            yield 2, [nothing]
            yield 2, [ast.copy_location(ast.Expr(value), old)]  # as in `x = x.sort()`
        case ast.Return(value=ast.expr() as value):
            yield 3, [ast.copy_location(ast.Expr(value), old)]


def _without_else(branches: ast.If) -> tuple[Any, Block]:
    """Split a chain of `if` and `elif` from the body of the `else` that ends it."""
    match branches.orelse:
        case [ast.If() as rest]:
            kept, otherwise = _without_else(rest)
            return with_fields(branches, orelse=[kept]), otherwise
    return with_fields(branches, orelse=[]), branches.orelse


def ending_edits(editable: EditableFunction, variables: list[str]) -> Iterator[CodeEdit]:
    """Yield edits that add the `return` which a function lacks."""
    body = editable.tree.body
    if not isinstance(body[-1], ast.Return):
        for name in [*reversed(variables), *(p.arg for p in editable.parameters[:1])]:
            new = [*body, _statement(f"return {name}", body[-1])]
            yield CodeEdit(editable, 2, body[-1], editable.tree, "body", None, new, "add")


def opening_edit(
    editable: EditableFunction, cost: float, parameter: ast.arg, text: str
) -> CodeEdit:
    """Return the edit that sets a parameter to `text` before all its uses."""
    new = [_statement(f"{parameter.arg} = {text}", parameter), *editable.tree.body]
    return CodeEdit(editable, cost, parameter, editable.tree, "body", None, new, "prepare")


def exchanged(statement: ast.AST, first: str, second: str, both_ways: bool) -> ast.AST:
    """Return a copy of a statement that reads `second` for `first`, and maybe the reverse."""
    names = {first: second, second: first} if both_ways else {first: second}
    changed = copy.deepcopy(statement)
    for node in ast.walk(changed):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            node.id = names.get(node.id, node.id)
    return changed


def routine_calls(variables: dict[str, ValueSummary]) -> list[str]:
    """Return the calls, such as `optimizer.zero_grad()`, that these variables allow."""
    return [f"{name}.{method}()" for name, value in variables.items() for method in value.methods]


def _statement(text: str, place: ast.AST) -> ast.stmt:
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement
