"""What one top-level statement binds, changes and needs."""

import __future__

import ast
import dis
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from types import CodeType


class Role(Enum):
    IMPORT = "import"
    DEFINITION = "definition"  # def, class, or a name for a lambda
    STUB = "stub"  # a def whose body is still to be written
    LITERAL = "literal"  # assigns without calling anything, and surely no function
    DATA = "data"  # computes something that is surely no function
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class Statement:
    index: int
    place: str  # the cell's label
    node: ast.stmt
    code: CodeType
    role: Role
    binds: frozenset[str]
    changes: frozenset[str]  # names whose object it may change; for a def, when that is called
    needs: frozenset[str]  # when it runs
    needs_later: frozenset[str]  # when the function that it defines is called
    imports: frozenset[str]  # dotted module names, anywhere in it

    @property
    def star_module(self) -> str | None:
        node = self.node
        return (
            node.module if isinstance(node, ast.ImportFrom) and node.names[0].name == "*" else None
        )


def analyse(node: ast.stmt, index: int, place: str, answers: frozenset[str]) -> Statement:
    """Raises SyntaxError where a statement parses but does not compile."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Annotations stay unevaluated, so a deleted import cannot break a signature.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
    outer = _names_by_operation(code)
    inner = [_names_by_operation(nested) for nested in _nested(code)]
    nested_needs = {
        n for ops in inner for n in ops["LOAD_GLOBAL"] | ops["LOAD_NAME"] | ops["STORE_GLOBAL"]
    }
    role = _role(node, answers)
    defines = any(isinstance(n, ast.FunctionDef | ast.Lambda) for n in ast.walk(node))
    return Statement(
        index=index,
        place=place,
        node=node,
        code=code,
        role=role,
        binds=frozenset(outer["STORE_NAME"] | outer["STORE_GLOBAL"]),
        changes=frozenset(_changed(node)).union(*(ops["STORE_GLOBAL"] for ops in inner)),
        needs=frozenset(
            outer["LOAD_NAME"] | outer["LOAD_GLOBAL"] | (set() if defines else nested_needs)
        ),
        needs_later=frozenset(nested_needs if defines else ()),
        imports=frozenset(_imported(node)),
    )


def used_as_code(node: ast.stmt) -> set[str]:
    """The names that are called, or whose attributes are read."""
    targets = [n.func for n in ast.walk(node) if isinstance(n, ast.Call)]
    targets += [n.value for n in ast.walk(node) if isinstance(n, ast.Attribute)]
    return {target.id for target in targets if isinstance(target, ast.Name)}


def _names_by_operation(code: CodeType) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {
        operation: set() for operation in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME", "STORE_GLOBAL")
    }
    for instruction in dis.get_instructions(code):
        if instruction.opname in names:
            names[instruction.opname].add(instruction.argval)
    return names


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _role(node: ast.stmt, answers: frozenset[str]) -> Role:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return Role.IMPORT
    if isinstance(node, ast.FunctionDef) and all(map(_is_placeholder, node.body)):
        return Role.STUB
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return Role.DEFINITION
    if isinstance(node, ast.AugAssign):
        return Role.DATA
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return Role.OTHER
    if isinstance(node.value, ast.Lambda):
        return Role.DEFINITION
    unpacks = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple | ast.List)
    calls = [n.func for n in ast.walk(node.value) if isinstance(n, ast.Call)]
    if any(isinstance(called, ast.Name) and called.id in answers for called in calls):
        return Role.DATA
    may_be_function = ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.IfExp | ast.BoolOp
    if unpacks or isinstance(node.value, may_be_function):
        return Role.OTHER
    return Role.DATA if calls else Role.LITERAL


def _is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise) and node.exc is not None:
        return ast.unparse(node.exc).startswith("NotImplementedError")
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _changed(node: ast.stmt) -> Iterator[str]:
    for child in ast.walk(node):
        match child:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                target: ast.expr = child
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                target = method
            case _:
                continue
        while isinstance(target, ast.Subscript | ast.Attribute | ast.Call):
            target = target.func if isinstance(target, ast.Call) else target.value
        if isinstance(target, ast.Name):
            yield target.id


def _imported(node: ast.stmt) -> Iterator[str]:
    for child in ast.walk(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom) and child.module:
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
