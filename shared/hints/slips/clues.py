"""Find facts about the code that point to a slip, for when no edit mends it."""

import ast
import copy
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from shared.feedback.case_verdict import same_result
from shared.feedback.cases import CaseSet, RecordedCase
from shared.feedback.observe import Function, Outcome, digest_of, result_of
from shared.feedback.tracebacks import own_frames
from shared.hints.slips.findings import Finding, Span
from shared.hints.slips.program import EditableFunction, positions_in
from shared.hints.slips.trace import Trace
from shared.time_limit import TooSlow, time_limit

_GIVE_A_NEW_VALUE = {"sorted", "abs", "np.sort", "np.append", "np.delete", "np.clip", "np.abs"}


def unused(editables: list[EditableFunction], cases: CaseSet) -> Iterator[Finding]:
    """Yield each needed parameter that is never read, and each value worked out for nothing."""
    for editable in editables:
        reads = _reads(editable.tree)
        if "locals" in reads:
            continue
        if editable.tree.name == cases.question:
            for position, parameter in enumerate(editable.parameters):
                if position in cases.needed and not reads[parameter.arg]:
                    yield Finding("unused_argument", [Span.of(editable, parameter)])
                elif position in cases.needed and (
                    lost := _set_before_use(parameter.arg, editable)
                ):
                    yield Finding("overwritten_argument", [Span.of(editable, lost)])
        for node in ast.walk(editable.tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                    if not reads[name] and not name.startswith("_") and _is_work(value):
                        yield Finding("unused_value", [Span.of(editable, target)])
                case ast.Expr(value) if _changes_nothing(value):
                    yield Finding("unused_value", [Span.of(editable, value)])
                case ast.For():
                    for lost in _overwritten(node, reads):
                        yield Finding("overwritten", [Span.of(editable, lost)])


def unsteady(
    editables: list[EditableFunction], cases: CaseSet, once: list[Outcome], function: Function
) -> Iterator[Finding]:
    """Yield a finding if a second run differs from the outcomes `once`. Samples may differ."""
    for case, first in zip(cases.cases, once, strict=True):
        if case.radius is None and not first.error:
            again = cases.observe(function, case)
            if not again.error and not same_result(cases, case, again.value, first.value):
                yield Finding("unsteady", [Span.of(editables[0], editables[0].tree)])
                return


def _set_before_use(name: str, editable: EditableFunction) -> ast.Name | None:
    """Return the target of an assignment that replaces a name before anything has read it."""
    uses = [n for n in ast.walk(editable.tree) if isinstance(n, ast.Name) and n.id == name]
    for node in ast.walk(editable.tree):
        match node:
            case ast.Assign(targets=[ast.Name() as target], end_lineno=int(end)) if target in uses:
                if all(use is target or use.lineno > end for use in uses):
                    return target
    return None


def _changes_nothing(value: ast.expr) -> bool:
    is_call = isinstance(value, ast.Call) and ast.unparse(value.func) in _GIVE_A_NEW_VALUE
    return is_call or isinstance(value, ast.UnaryOp | ast.BinOp | ast.Compare)


def _overwritten(loop: ast.For, reads: Counter[str]) -> Iterator[ast.Name]:
    """Yield the names that every round sets, and that only the code after the loop reads."""
    if not any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop)):
        inside = {n.id for n in ast.walk(loop) if isinstance(n, ast.Name) and _is_read(n)}
        for statement in loop.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name) as target]):
                    if reads[name] and name not in inside:
                        yield target


def _is_read(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Load)


def _reads(tree: ast.AST) -> Counter[str]:
    """Count the reads of each name. `x[i] = ...` is one only if `x` is a parameter."""
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    filled = [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
    ]
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    updated = [node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)]
    return Counter(
        name.id
        for name in names
        if (_is_read(name) or name in updated) and (name not in filled or name.id in parameters)
    )


def _is_work(value: ast.expr) -> bool:
    """Return False for a size or a constant, which is often left over and says nothing."""
    text = ast.unparse(value)
    return not isinstance(value, ast.Constant) and "len(" not in text and ".shape" not in text


def first_nan(trace: Trace) -> Iterator[Finding]:
    """Yield the expression that first gave a NaN or an infinity, unless it names one."""
    if place := trace.first_nan or trace.first_infinity:
        editable, node = place
        is_meant = any(word in ast.unparse(node).lower() for word in ("nan", "inf"))
        if isinstance(node, ast.BinOp | ast.Call) and not is_meant:
            yield Finding("first_nan", [Span.of(editable, node)])


def changing_line(
    editables: list[EditableFunction], cases: CaseSet, case: RecordedCase, function: Function
) -> Iterator[Finding]:
    """Yield the first line after which an argument is different."""
    last: list[tuple[EditableFunction, int]] = []
    found: list[tuple[EditableFunction, int]] = []

    def watched(*args: Any, **kwargs: Any) -> Any:
        before = digest_of([*args, kwargs])

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            if not found and last and digest_of([*args, kwargs]) != before:
                found.append(last[-1])
            editable = next((p for p in editables if p.function.__code__ is frame.f_code), None)
            if editable and event == "line":
                last.append((editable, frame.f_lineno))
            return on_line if editable and not found else None

        sys.settrace(lambda frame, *_: on_line if _owner(editables, frame) else None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(None)

    with suppress(Exception, TooSlow), time_limit(0.3):
        result_of(watched, *copy.deepcopy((case.args, case.kwargs)), cases.call)
    for editable, number in found:
        if around := _statements_at(editable, number):
            yield Finding("changes_here", [Span.of(editable, around[-1])])


def endless_loop(
    editables: list[EditableFunction], cases: CaseSet, case: RecordedCase, function: Function
) -> Iterator[Finding]:
    """Yield the innermost `while` loop that is running when the answer is stopped."""
    try:
        with suppress(Exception), time_limit(0.1):
            result_of(function, *copy.deepcopy((case.args, case.kwargs)), cases.call)
    except TooSlow as stop:
        for frame in own_frames(stop):
            if editable := _owner(editables, frame.frame):
                around = _statements_at(editable, frame.line_number)
                if loops := [node for node in around if isinstance(node, ast.While)]:
                    yield Finding("endless", [Span.of(editable, loops[-1])])
                    return


def _owner(editables: list[EditableFunction], frame: FrameType) -> EditableFunction | None:
    return next(
        (editable for editable in editables if editable.function.__code__ is frame.f_code), None
    )


def _statements_at(editable: EditableFunction, number: int) -> list[ast.stmt]:
    """Return the statements that cover a line, from the outermost to the innermost."""
    statements = [
        where.node for where in positions_in(editable.tree) if isinstance(where.node, ast.stmt)
    ]
    return [node for node in statements if node.lineno <= number <= (node.end_lineno or 0)]
