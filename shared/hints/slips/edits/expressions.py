"""Edits of an expression's own form: its operator, brackets, constant or index."""

import ast
from collections.abc import Iterator
from itertools import combinations

from shared.hints.slips.edits.calls import RELATIVES, related_words
from shared.hints.slips.edits.mutations import with_fields
from shared.hints.slips.edits.steps import Rewrite

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.MatMult: "@",
    ast.Pow: "**",
    ast.FloorDiv: "//",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
_MEANT = {"+": "*", "-": "/", "*": "@ ** -", "/": "-", "//": "/", "^": "**", "**": "/"}
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def bracketed(node: ast.AST) -> str:
    """Return an expression's text, in brackets unless it binds tightly without them."""
    text = ast.unparse(node)
    return text if isinstance(node, ast.Name | ast.Call | ast.Subscript) else f"({text})"


def form_rewrites(node: ast.AST) -> Iterator[Rewrite]:
    """Yield the edits of an expression that need no knowledge of its value."""
    match node:
        case ast.BinOp() if type(node.op) in _SIGNS:
            yield from _arithmetic(node)
        case ast.Compare():
            yield from _comparison(node)
        case ast.BoolOp(values=values):
            yield from ((2, ast.unparse(value)) for value in values)
            yield 1, (" & " if isinstance(node.op, ast.And) else " | ").join(map(bracketed, values))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield 2, f"~{bracketed(operand)}"
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            yield 2, f"1 - {bracketed(operand)}"
        case ast.UnaryOp(operand=ast.Constant() as operand):
            yield 1, ast.unparse(operand)
        case ast.IfExp(body=body, orelse=orelse):
            yield 1, ast.unparse(with_fields(node, body=orelse, orelse=body))
            yield from ((2, ast.unparse(branch)) for branch in (body, orelse))
        case ast.Constant(value=value):
            yield from _constant(value)
        case ast.Attribute(value=owner, attr=name):
            yield from ((2, f"{bracketed(owner)}.{other}") for other in RELATIVES.get(name, []))
            if name in ("data", "values"):
                yield 2, ast.unparse(owner)
            if name == "size":
                yield 2, f"len({ast.unparse(owner)})"
        case ast.Subscript():
            yield from _index(node)
        case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) <= 4:
            for first, second in combinations(range(len(items)), 2):
                swapped = list(items)
                swapped[first], swapped[second] = items[second], items[first]
                yield 1, ast.unparse(with_fields(node, elts=swapped))
            if len(items) == 2:
                yield 2, " + ".join(map(bracketed, items))
        case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
            if any(loop.ifs for loop in node.generators):
                loops = [with_fields(loop, ifs=[]) for loop in node.generators]
                yield 2, ast.unparse(with_fields(node, generators=loops))


def _arithmetic(node: ast.BinOp) -> Iterator[Rewrite]:
    left, sign, right = bracketed(node.left), _SIGNS[type(node.op)], bracketed(node.right)
    yield from ((2, f"{left} {other} {right}") for other in _MEANT.get(sign, "").split())
    if sign not in "+*&|":
        yield 1, f"{right} {sign} {left}"
    yield from ((2, left), (2, right))
    if sign in "*@":
        yield 3, f"_np.outer({left}, {right})"
    if sign == "+":
        yield 3, f"_np.concatenate([{left}, {right}])"
    if sign == "*" and isinstance(node.left, ast.List):  # its copies are all one object
        yield 1, f"[item for _ in range({right}) for item in {left}]"
    if sign in "+-" and right == "(1)":
        yield 3, f"{left} {sign} _np.eye(len({left}))"
    # Brackets that are missing, or in the wrong place.
    inner, rest = node.left, f"{sign} {right}"
    while isinstance(inner, ast.BinOp) and type(inner.op) in _SIGNS:
        inner_sign, rest = _SIGNS[type(inner.op)], f"{bracketed(inner.right)} {rest}"
        yield 1 if inner is node.left else 2, f"{bracketed(inner.left)} {inner_sign} ({rest})"
        inner, rest = inner.left, f"{inner_sign} {rest}"
    if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in _SIGNS:
        first, second = bracketed(inner.left), bracketed(inner.right)
        yield 1, f"({left} {sign} {first}) {_SIGNS[type(inner.op)]} {second}"
    if isinstance(call := node.left, ast.Call):
        yield from _moved_inside(call, f"{sign} {right}")


def _moved_inside(call: ast.Call, operation: str) -> Iterator[Rewrite]:
    """Yield `f(x ** 2)` for `f(x) ** 2`, and `(x ** 2).f()` for `x.f() ** 2`."""
    if call.args and not isinstance(call.args[0], ast.Starred):
        inside = ast.Name(f"{bracketed(call.args[0])} {operation}")
        yield 2, ast.unparse(with_fields(call, args=[inside, *call.args[1:]]))
    if isinstance(call.func, ast.Attribute):
        inside = ast.Name(f"({bracketed(call.func.value)} {operation})")
        yield 2, ast.unparse(with_fields(call, func=with_fields(call.func, value=inside)))


def moved_outside(call: ast.Call) -> Iterator[Rewrite]:
    """Yield `f(x) ** 2` for `f(x ** 2)`, and `g(f(x))` for `f(g(x))`."""
    inner = call.args[0] if call.args else getattr(call.func, "value", None)

    def around(value: ast.AST) -> ast.AST:
        if call.args:
            return with_fields(call, args=[value, *call.args[1:]])
        return with_fields(call, func=with_fields(call.func, value=value))

    if isinstance(inner, ast.BinOp):
        yield 2, ast.unparse(with_fields(inner, left=around(inner.left)))
    elif isinstance(inner, ast.Call) and inner.args:
        yield 3, ast.unparse(with_fields(inner, args=[around(inner.args[0]), *inner.args[1:]]))


def _comparison(node: ast.Compare) -> Iterator[Rewrite]:
    left, right = bracketed(node.left), bracketed(node.comparators[0])
    if len(node.ops) > 1:
        return
    if isinstance(node.ops[0], _ORDERINGS):
        yield from ((2, f"{left} {sign} {right}") for sign in ("<", "<=", ">", ">=", "==", "!="))
        yield from ((2, f"{left} >= {right} - 1e-9"), (2, f"{left} <= {right} + 1e-9"))
    elif isinstance(node.ops[0], ast.Eq | ast.NotEq | ast.Is):
        yield from ((2, f"{left} {sign} {right}") for sign in ("<", "<=", ">", ">=", "=="))
        yield 2, f"abs({left} - {right}) < 1e-7"


def _constant(value: object) -> Iterator[Rewrite]:
    if isinstance(value, str):
        yield from ((1, repr(word)) for word in related_words(value))
    elif isinstance(value, int | float) and not isinstance(value, bool):
        others = [value - 1, value + 1, -value, 0, 1] if value % 1 == 0 else [0, 1, -value]
        yield from ((1, repr(other)) for other in others)
        yield from ((2, repr(other)) for other in (value * 2, value / 2, 2, -1))
        yield from ((3, text) for text in ("_np.inf", "-_np.inf", "_np.nan", "None", "0.5"))
        if 0 < value < 0.1:
            yield from ((1, repr(other)) for other in (1e-6, 1e-9, 1e-12))


def _index(node: ast.Subscript) -> Iterator[Rewrite]:
    owner = bracketed(node.value)
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    texts = [ast.unparse(part) for part in parts]
    yield 2, owner
    if len(parts) == 1:
        yield 2, f"{owner}[:, {texts[0]}]"
        if not isinstance(parts[0], ast.Slice):
            yield 3, f"{owner}.get({texts[0]}, {texts[0]})"
    elif len(parts) == 2:
        yield 1, f"{owner}[{texts[1]}, {texts[0]}]"
    for position, part in enumerate(parts):
        for text in _other_slices(part):
            yield 2, f"{owner}[{', '.join([*texts[:position], text, *texts[position + 1 :]])}]"


def _other_slices(part: ast.expr) -> list[str]:
    if not isinstance(part, ast.Slice):
        is_simple = isinstance(part, ast.Name | ast.Constant)
        return [f":{bracketed(part)}", f"{bracketed(part)}:"] if is_simple else []
    start, stop = (bracketed(end) if end else "" for end in (part.lower, part.upper))
    if part.step:
        return [f"{start}:{stop}"]
    if start and stop:
        return [f":{stop}", f"{start}:", f"{start}:{start} + {stop}", f"{start}-1:{stop}-1"]
    if stop:
        return [f"-{stop}:", f"{stop}:", f"1:{stop} + 1", f"::-1][:{stop}", ":", stop]
    return [f":{start}", f":-{start}", ":"] if start else ["1:", ":-1"]
