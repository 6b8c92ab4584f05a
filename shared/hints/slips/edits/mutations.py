"""Make the smallest changes to one node of a syntax tree.

Made to a right answer, they are the audit's mutants. Made to a wrong one, they are the first edits
that the search tries. Questions name mutants by their text in `equivalent`, so a new kind of edit
belongs in another file of this package.
"""

import ast
import copy
from collections.abc import Iterator
from typing import Any

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPPOSITES = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all")]
_NAMES = {"mean": "sum", "sum": "mean", **dict(_OPPOSITES), **{b: a for a, b in _OPPOSITES}}
# Dropping these changes a type or a check, and no value.
_NEUTRAL_CALLS = {"float", "int", "bool", "list", "tuple", "asarray", "item", "tolist"}
NEUTRAL_KEYWORDS = {"strict", "dtype"}


def mutations(node: ast.AST) -> Iterator[ast.AST]:
    """Yield each node that differs from `node` by one operator, constant, call or keyword."""
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for operator in _OPERATORS.get(type(node.op), []):
                yield with_fields(node, op=operator())
        case ast.Compare(ops=operators):
            for index, old in enumerate(operators):
                for new in _OPERATORS[type(old)]:
                    yield with_fields(
                        node, ops=[*operators[:index], new(), *operators[index + 1 :]]
                    )
        case ast.UnaryOp(operand=operand) if not isinstance(operand, ast.Constant):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(0 if value == 1 else value + 1)
        case ast.Attribute(value=matrix, attr="T"):
            yield matrix
        case ast.Call():
            yield from _call_changes(node)
    if isinstance(node, ast.AugAssign | ast.Expr) or (
        isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name | ast.Tuple)
    ):
        yield ast.Pass()


def _call_changes(call: ast.Call) -> Iterator[ast.AST]:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    if name in _NAMES:
        yield with_fields(call, func=with_fields(call.func, attr=_NAMES[name], id=_NAMES[name]))
    if name not in _NEUTRAL_CALLS:
        yield from (argument for argument in call.args[:1] if not isinstance(argument, ast.Starred))
        if isinstance(call.func, ast.Attribute):
            yield call.func.value
    for keyword in call.keywords:
        if keyword.arg not in NEUTRAL_KEYWORDS:
            yield with_fields(
                call, keywords=[other for other in call.keywords if other is not keyword]
            )


def with_fields(node: ast.AST, **fields: object) -> Any:
    """Return a shallow copy of a node with these fields replaced."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
