"""The shapes in a piece of code: what is done to what, whatever the names and the order."""

import ast
import builtins
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator

_EITHER_ORDER = {"Add", "Mult", "BitAnd", "BitOr", "And", "Or", "Eq", "NotEq"}
MAX_OPERANDS = 8  # so that a long list of numbers costs little
_STEPS = (ast.expr, ast.comprehension, ast.AugAssign, ast.For, ast.While, ast.If, ast.Return)
_BUILTINS = frozenset(dir(builtins))


def shapes(source: str) -> dict[str, set[int]]:
    """Return each operation with its operands, one and two levels deep, and the lines it is on."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of odd escapes in a student's strings
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    found = defaultdict(set)
    helpers = {node.name for node in module.body if isinstance(node, ast.FunctionDef)}
    for statement in module.body:
        scope = _Scope(statement, helpers)
        for node, operands in scope.operands.items():
            # An attribute is part of the shape of whatever uses it.
            if operands and isinstance(node, _STEPS) and not isinstance(node, ast.Attribute):
                line = (node.target if isinstance(node, ast.comprehension) else node).lineno
                found[scope.shape(node, 1)].add(line)
                found[scope.shape(node, 2)].add(line)
    return dict(found)


class _Scope:
    """A top-level statement. A name that it sets once stands for its value."""

    def __init__(self, statement: ast.stmt, helpers: set[str]) -> None:
        self.operands = dict(_nodes_and_operands(statement))
        names = (node for node in self.operands if isinstance(node, ast.Name))
        times_set = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
        times_set.update(node.arg for node in self.operands if isinstance(node, ast.arg))
        self.own = helpers | set(times_set)
        setting = (node for node in self.operands if isinstance(node, ast.Assign | ast.AnnAssign))
        pairs = (pair for node in setting for pair in _assignments(node))
        self.values = {name: value for name, value in pairs if times_set[name] == 1}
        self._known: dict[tuple[ast.AST, int], str] = {}

    def shape(self, node: ast.AST, depth: int) -> str:
        followed = set()
        while isinstance(node, ast.Name) and node.id in self.values and node.id not in followed:
            followed.add(node.id)
            node = self.values[node.id]
        if (node, depth) not in self._known:
            self._known[node, depth] = self._nested(node, depth) if depth else self._label(node)
        return self._known[node, depth]

    def _nested(self, node: ast.AST, depth: int) -> str:
        label = self.shape(node, 0)
        operands = [self.shape(operand, depth - 1) for operand in self.operands[node]]
        if label in _EITHER_ORDER:
            operands.sort()
        return f"{label}({','.join(operands)})" if operands else label

    def _label(self, node: ast.AST) -> str:
        match node:
            case ast.Name(id=name):
                return name if name in _BUILTINS and name not in self.own else "_"
            case ast.Constant(value=str(text)):
                return repr(text) if text.isidentifier() else "text"
            case ast.Constant(value=value):
                # 1 and 1.0 hash alike
                return str(hash(value)) if isinstance(value, int | float) else "constant"
            case ast.Call(func=function, keywords=keywords):
                called = function.attr if isinstance(function, ast.Attribute) else None
                named = sorted(keyword.arg or "" for keyword in keywords)
                return " ".join(["call", called or self._label(function), *named])
            case ast.Attribute(attr=name):
                return f".{name}"
            case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.UnaryOp(op=op) | ast.AugAssign(op=op):
                return type(op).__name__
            case ast.Compare(ops=[op]):
                return type(op).__name__.replace("Gt", "Lt")
        return type(node).__name__


def _nodes_and_operands(root: ast.AST) -> Iterator[tuple[ast.AST, list[ast.AST]]]:
    """Yield each node under `root` with its operands, leaving out annotations."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name | ast.Constant | ast.arg):
            yield node, []
            continue
        skipped = (getattr(node, "annotation", None), getattr(node, "returns", None))
        children = [child for child in ast.iter_child_nodes(node) if child not in skipped]
        waiting += [child for child in children if child._fields]
        yield node, _operands(node, children)[:MAX_OPERANDS]


def _operands(node: ast.AST, children: list[ast.AST]) -> list[ast.AST]:
    match node:
        case ast.Call(func=function, args=positional, keywords=keywords):
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            named = sorted(keywords, key=lambda keyword: keyword.arg or "")
            return [*owner, *positional, *(keyword.value for keyword in named)]
        case ast.Compare(left=left, ops=[ast.Gt() | ast.GtE()], comparators=[right]):
            return [right, left]
    return [child for child in children if isinstance(child, ast.expr | ast.comprehension)]


def _assignments(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            yield name, value
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            for target, value in zip(targets, values, strict=False):
                if isinstance(target, ast.Name):
                    yield target.id, value
