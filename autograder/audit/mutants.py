"""Small changes to a reference answer, each of which the tests should notice."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.build.source import UnitSource
from shared.feedback.observe import Function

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
_NEUTRAL_KEYWORDS = {"strict", "dtype"}


@dataclass(frozen=True)
class Mutant:
    label: str  # "before -> after", which stays the same when lines move
    code: str  # a module that defines the answer
    function: Function


def mutants(source: UnitSource, answer: str) -> Iterator[Mutant]:
    """Of the answer and its private helpers. Earlier answers have their own."""
    module = ast.parse(source.standalone(answer))
    own = {ast.dump(ast.parse(definition.text).body[0]) for definition in source.own_code(answer)}
    labels: Counter[str] = Counter()
    for statement in module.body:
        if ast.dump(statement) not in own:
            continue
        for context, node in _mutable_nodes(statement):
            for changed in _changes(node):
                # The memo puts the changed node in the original's place.
                before, after = context, copy.deepcopy(context, {id(node): changed})
                label = f"{_first_line(before)} -> {_first_line(after)}"
                labels[label] += 1
                label += f" #{labels[label]}" * (labels[label] > 1)
                mutated = ast.unparse(copy.deepcopy(module, {id(node): changed}))
                yield Mutant(label, mutated, _defined(mutated, answer))


def _defined(code: str, answer: str) -> Function:
    names: dict[str, Function] = {}
    try:
        exec(compile(code, "<mutant>", "exec"), names)
    except Exception:  # a mutated constant may fail at once; the answer then cannot be called
        return lambda *args, **kwargs: names[answer](*args, **kwargs)
    return names[answer]


def _mutable_nodes(statement: ast.stmt) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node of a body, with the node that shows it best: a constant's is its parent."""
    if isinstance(statement, ast.FunctionDef):
        roots = statement.body[bool(ast.get_docstring(statement)) :]
    else:
        roots = [statement]
    waiting: list[tuple[ast.AST, ast.AST]] = [(root, root) for root in roots]
    for parent, node in waiting:
        yield (parent if isinstance(node, ast.Constant) else node), node
        is_minor = isinstance(node, ast.keyword | ast.Slice | ast.Tuple | ast.UnaryOp)
        for field, value in ast.iter_fields(node):
            if field not in ("annotation", "returns") and not _is_inert(node):
                children = value if isinstance(value, list) else [value]
                shown = parent if is_minor else node
                waiting += [(shown, child) for child in children if isinstance(child, ast.AST)]


def _is_inert(node: ast.AST) -> bool:
    neutral = isinstance(node, ast.keyword) and node.arg in _NEUTRAL_KEYWORDS
    return neutral or isinstance(node, ast.Raise)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            for operator in _OPERATORS.get(type(node.op), []):
                yield _with(node, op=operator())
        case ast.Compare(ops=operators):
            for index, old in enumerate(operators):
                for new in _OPERATORS[type(old)]:
                    yield _with(node, ops=[*operators[:index], new(), *operators[index + 1 :]])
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
        yield _with(call, func=_with(call.func, attr=_NAMES[name], id=_NAMES[name]))
    if name not in _NEUTRAL_CALLS:
        yield from (argument for argument in call.args[:1] if not isinstance(argument, ast.Starred))
        if isinstance(call.func, ast.Attribute):
            yield call.func.value
    for keyword in call.keywords:
        if keyword.arg not in _NEUTRAL_KEYWORDS:
            yield _with(call, keywords=[other for other in call.keywords if other is not keyword])


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _first_line(node: ast.AST) -> str:
    return ast.unparse(node).split("\n")[0]
