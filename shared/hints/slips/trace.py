"""Run the answer once with every expression watched, to learn what kind of value each has."""

import ast
import copy
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from shared.feedback.tables import is_pandas
from shared.hints.slips.program import Piece, parsed, slots

_HOOK = "_slip_seen"
ARRAYS = ("array", "tensor", "table")


@dataclass(frozen=True)
class Sketch:
    """As much of a value as decides which edits are worth trying on it."""

    kind: str  # one of ARRAYS; "number", "list", "iterator", "callable"; or a type's name
    shape: tuple[int, ...] = ()
    dtype: str = ""  # "b", "i" or "f", if it holds numbers
    methods: tuple[str, ...] = ()  # those of _ROUTINE that it has

    @property
    def is_numeric(self) -> bool:
        return bool(self.dtype) and self.kind != "list"

    @property
    def is_scalar(self) -> bool:
        return self.is_numeric and not self.shape


_ROUTINE = ("zero_grad", "step")  # calls that a training loop makes for their effect alone


def sketch(value: Any) -> Sketch:
    if isinstance(value, bool | int | float | np.number | np.bool_):
        is_truth, is_float = (
            isinstance(value, bool | np.bool_),
            isinstance(value, float | np.inexact),
        )
        return Sketch("number", (), "b" if is_truth else "f" if is_float else "i")
    if isinstance(value, np.ndarray):
        dtype = value.dtype.kind.replace("u", "i")
        return Sketch("array", value.shape, dtype if dtype in "bif" else "")
    if is_pandas(value):
        is_mask = value.ndim == 1 and value.dtype == bool
        return Sketch("table", value.shape, "b" if is_mask else "f")
    if isinstance(value, list | tuple):
        return Sketch("list", (len(value),), sketch(value[0]).dtype if value else "")
    if isinstance(value, ModuleType | type):
        return Sketch("callable")
    if hasattr(type(value), "is_floating_point"):
        dtype = "f" if value.is_floating_point() else "b" if "bool" in str(value.dtype) else "i"
        return Sketch("tensor", tuple(value.shape), dtype)
    if isinstance(value, Iterator):
        return Sketch("iterator")
    methods = tuple(name for name in _ROUTINE if hasattr(type(value), name))
    return Sketch("callable" if callable(value) else type(value).__name__, methods=methods)


@dataclass
class Trace:
    """An expression that never ran has no sketch."""

    sketches: dict[ast.AST, Sketch] = field(default_factory=dict)
    first_nan: tuple[Piece, ast.AST] | None = None
    first_infinity: tuple[Piece, ast.AST] | None = None
    disturbed: str = ""  # while this is set, the variable of that name reads as other numbers


@contextmanager
def tracing(pieces: list[Piece], watch_nans: bool = False) -> Iterator[Trace]:
    """The trace fills as the answer is called."""
    trace = Trace()
    watched: list[tuple[Piece, ast.AST]] = []

    def seen(number: int, value: Any) -> Any:
        node = watched[number][1]
        if node not in trace.sketches:
            trace.sketches[node] = sketch(value)
        if watch_nans and trace.first_nan is None:
            _note_nans(trace, watched[number], value)
        return _disturbed(value) if getattr(node, "id", None) == trace.disturbed else value

    with ExitStack() as stack:
        for piece in pieces:
            stack.enter_context(piece.running(piece.compiled(_instrumented(piece, watched, seen))))
        yield trace


def can_be_disturbed(value: Sketch) -> bool:
    is_float = value.dtype == "f" and value.kind in ("number", "array", "tensor")
    return is_float or (value.kind == "array" and value.is_numeric and bool(value.shape))


def _disturbed(value: Any) -> Any:
    if not can_be_disturbed(found := sketch(value)):
        return value
    # Not a line: many right formulas are blind to a shift and a scale.
    return 0.37 - 0.7 * value + 0.9 * value**2 if found.dtype == "f" else np.roll(value, 1)


def _note_nans(trace: Trace, place: tuple[Piece, ast.AST], value: Any) -> None:
    found = sketch(value)
    if found.dtype != "f" or found.kind not in ("number", "array", "tensor"):
        return
    if bool((value != value).any() if found.shape else value != value):
        trace.first_nan = place
    elif trace.first_infinity is None and np.any(np.asarray(abs(value) == math.inf)):
        trace.first_infinity = place


def _instrumented(
    piece: Piece, watched: list[tuple[Piece, ast.AST]], seen: Callable[[int, Any], Any]
) -> ast.FunctionDef:
    piece.function.__globals__[_HOOK] = seen
    tree = copy.deepcopy(piece.tree)

    def hooked(original: ast.AST, expression: ast.expr) -> ast.expr:
        watched.append((piece, original))
        call: Any = parsed(f"{_HOOK}({len(watched) - 1})", original)
        call.args.append(expression)
        return call

    for original, slot in list(zip(slots(piece.tree), slots(tree), strict=True)):
        if isinstance(slot.node, ast.expr) and has_a_value(slot.node):
            call = hooked(original.node, slot.node)
            if slot.index is None:
                setattr(slot.holder, slot.field, call)
            else:
                getattr(slot.holder, slot.field)[slot.index] = call
    for parameter in piece.parameters:
        call = hooked(parameter, parsed(parameter.arg, parameter))
        tree.body.insert(0, ast.copy_location(ast.Expr(call), parameter))
    return tree


def has_a_value(node: ast.AST) -> bool:
    """Whether it is an expression that could stand anywhere, as a slice or a target cannot."""
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Slice | ast.Starred)
