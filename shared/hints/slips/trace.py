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
from shared.hints.slips.program import EditableFunction, parsed, positions_in

_HOOK = "_slip_seen"
ARRAYS = ("array", "tensor", "table")


@dataclass(frozen=True)
class ValueSummary:
    """As much of a value as decides which edits are worth trying on it."""

    kind: str  # one of ARRAYS; "number", "list", "iterator", "callable"; or a type's name
    shape: tuple[int, ...] = ()
    dtype: str = ""  # "b", "i" or "f", if it holds numbers
    methods: tuple[str, ...] = ()  # those of _ROUTINE that it has

    @property
    def is_numeric(self) -> bool:
        """Return True if arithmetic works on the value."""
        return bool(self.dtype) and self.kind != "list"

    @property
    def is_scalar(self) -> bool:
        """Return True for a single number."""
        return self.is_numeric and not self.shape


_ROUTINE = ("zero_grad", "step")  # calls that a training loop makes for their effect alone


def summary_of(value: Any) -> ValueSummary:
    """Return the kind, shape and dtype of a value."""
    if isinstance(value, bool | int | float | np.number | np.bool_):
        is_truth, is_float = (
            isinstance(value, bool | np.bool_),
            isinstance(value, float | np.inexact),
        )
        return ValueSummary("number", (), "b" if is_truth else "f" if is_float else "i")
    if isinstance(value, np.ndarray):
        dtype = value.dtype.kind.replace("u", "i")
        return ValueSummary("array", value.shape, dtype if dtype in "bif" else "")
    if is_pandas(value):
        is_mask = value.ndim == 1 and value.dtype == bool
        return ValueSummary("table", value.shape, "b" if is_mask else "f")
    if isinstance(value, list | tuple):
        return ValueSummary("list", (len(value),), summary_of(value[0]).dtype if value else "")
    if isinstance(value, ModuleType | type):
        return ValueSummary("callable")
    if hasattr(type(value), "is_floating_point"):
        dtype = "f" if value.is_floating_point() else "b" if "bool" in str(value.dtype) else "i"
        return ValueSummary("tensor", tuple(value.shape), dtype)
    if isinstance(value, Iterator):
        return ValueSummary("iterator")
    methods = tuple(name for name in _ROUTINE if hasattr(type(value), name))
    return ValueSummary("callable" if callable(value) else type(value).__name__, methods=methods)


@dataclass
class Trace:
    """What a run showed of each expression. One that never ran has no summary."""

    summaries: dict[ast.AST, ValueSummary] = field(default_factory=dict)
    first_nan: tuple[EditableFunction, ast.AST] | None = None
    first_infinity: tuple[EditableFunction, ast.AST] | None = None
    disturbed: str = ""  # while this is set, the variable of that name reads as other numbers


@contextmanager
def tracing(editables: list[EditableFunction], watch_nans: bool = False) -> Iterator[Trace]:
    """Watch every expression of these functions. The trace fills as the answer is called."""
    trace = Trace()
    watched: list[tuple[EditableFunction, ast.AST]] = []

    def seen(number: int, value: Any) -> Any:
        node = watched[number][1]
        if node not in trace.summaries:
            trace.summaries[node] = summary_of(value)
        if watch_nans and trace.first_nan is None:
            _note_nans(trace, watched[number], value)
        return _disturbed(value) if getattr(node, "id", None) == trace.disturbed else value

    with ExitStack() as stack:
        for editable in editables:
            stack.enter_context(
                editable.running(editable.compiled(_instrumented(editable, watched, seen)))
            )
        yield trace


def can_be_disturbed(value: ValueSummary) -> bool:
    """Return True if `_disturbed` can give this value other numbers of the same form."""
    is_float = value.dtype == "f" and value.kind in ("number", "array", "tensor")
    return is_float or (value.kind == "array" and value.is_numeric and bool(value.shape))


def _disturbed(value: Any) -> Any:
    if not can_be_disturbed(found := summary_of(value)):
        return value
    # Not a line: many right formulas are blind to a shift and a scale.
    return 0.37 - 0.7 * value + 0.9 * value**2 if found.dtype == "f" else np.roll(value, 1)


def _note_nans(trace: Trace, place: tuple[EditableFunction, ast.AST], value: Any) -> None:
    found = summary_of(value)
    if found.dtype != "f" or found.kind not in ("number", "array", "tensor"):
        return
    if bool((value != value).any() if found.shape else value != value):
        trace.first_nan = place
    elif trace.first_infinity is None and np.any(np.asarray(abs(value) == math.inf)):
        trace.first_infinity = place


def _instrumented(
    editable: EditableFunction,
    watched: list[tuple[EditableFunction, ast.AST]],
    seen: Callable[[int, Any], Any],
) -> ast.FunctionDef:
    editable.function.__globals__[_HOOK] = seen
    tree = copy.deepcopy(editable.tree)

    def hooked(original: ast.AST, expression: ast.expr) -> ast.expr:
        watched.append((editable, original))
        call: Any = parsed(f"{_HOOK}({len(watched) - 1})", original)
        call.args.append(expression)
        return call

    for original, where in list(zip(positions_in(editable.tree), positions_in(tree), strict=True)):
        if isinstance(where.node, ast.expr) and has_a_value(where.node):
            call = hooked(original.node, where.node)
            if where.index is None:
                setattr(where.holder, where.field, call)
            else:
                getattr(where.holder, where.field)[where.index] = call
    for parameter in editable.parameters:
        call = hooked(parameter, parsed(parameter.arg, parameter))
        tree.body.insert(0, ast.copy_location(ast.Expr(call), parameter))
    return tree


def has_a_value(node: ast.AST) -> bool:
    """Return True for an expression that could stand anywhere, as a slice or target cannot."""
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and is_read and not isinstance(node, ast.Slice | ast.Starred)
