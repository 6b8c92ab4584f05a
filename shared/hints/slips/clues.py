"""Facts about the code that point to a slip, where no edit mends it."""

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
from shared.hints.slips.findings import Finding, Spot
from shared.hints.slips.program import Piece, slots
from shared.hints.slips.trace import Trace
from shared.time_limit import TooSlow, time_limit

_GIVE_A_NEW_VALUE = {"sorted", "abs", "np.sort", "np.append", "np.delete", "np.clip", "np.abs"}


def unused(pieces: list[Piece], cases: CaseSet) -> Iterator[Finding]:
    """A parameter that the result depends on, or a value that is worked out for nothing."""
    for piece in pieces:
        reads = _reads(piece.tree)
        if "locals" in reads:
            continue
        if piece.tree.name == cases.question:
            for position, parameter in enumerate(piece.parameters):
                if position in cases.needed and not reads[parameter.arg]:
                    yield Finding("unused_argument", [Spot.of(piece, parameter)])
                elif position in cases.needed and (lost := _set_before_use(parameter.arg, piece)):
                    yield Finding("overwritten_argument", [Spot.of(piece, lost)])
        for node in ast.walk(piece.tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                    if not reads[name] and not name.startswith("_") and _is_work(value):
                        yield Finding("unused_value", [Spot.of(piece, target)])
                case ast.Expr(value) if _changes_nothing(value):
                    yield Finding("unused_value", [Spot.of(piece, value)])
                case ast.For():
                    for lost in _overwritten(node, reads):
                        yield Finding("overwritten", [Spot.of(piece, lost)])


def unsteady(
    pieces: list[Piece], cases: CaseSet, once: list[Outcome], function: Function
) -> Iterator[Finding]:
    """`once` are the outcomes of an earlier run. An answer that samples may differ as it likes."""
    for case, first in zip(cases.cases, once, strict=True):
        if case.radius is None and not first.error:
            again = cases.observe(function, case)
            if not again.error and not same_result(cases, case, again.value, first.value):
                yield Finding("unsteady", [Spot.of(pieces[0], pieces[0].tree)])
                return


def _set_before_use(name: str, piece: Piece) -> ast.Name | None:
    """The target of an assignment, on the first line that has this name, that does not read it."""
    uses = [n for n in ast.walk(piece.tree) if isinstance(n, ast.Name) and n.id == name]
    for node in ast.walk(piece.tree):
        match node:
            case ast.Assign(targets=[ast.Name() as target], end_lineno=int(end)) if target in uses:
                if all(use is target or use.lineno > end for use in uses):
                    return target
    return None


def _changes_nothing(value: ast.expr) -> bool:
    is_call = isinstance(value, ast.Call) and ast.unparse(value.func) in _GIVE_A_NEW_VALUE
    return is_call or isinstance(value, ast.UnaryOp | ast.BinOp | ast.Compare)


def _overwritten(loop: ast.For, reads: Counter[str]) -> Iterator[ast.Name]:
    """The names that every round sets, and that only the code after the loop reads."""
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
    """`x[i] = ...` does not count as reading a local `x`, but a parameter may be filled in so."""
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
    """A size or a constant that is left over from an earlier attempt says nothing."""
    text = ast.unparse(value)
    return not isinstance(value, ast.Constant) and "len(" not in text and ".shape" not in text


def first_nan(trace: Trace) -> Iterator[Finding]:
    if place := trace.first_nan or trace.first_infinity:
        piece, node = place
        is_meant = any(word in ast.unparse(node).lower() for word in ("nan", "inf"))
        if isinstance(node, ast.BinOp | ast.Call) and not is_meant:
            yield Finding("first_nan", [Spot.of(piece, node)])


def changing_line(
    pieces: list[Piece], cases: CaseSet, case: RecordedCase, function: Function
) -> Iterator[Finding]:
    """The first line after which an argument is different."""
    last: list[tuple[Piece, int]] = []
    found: list[tuple[Piece, int]] = []

    def watched(*args: Any, **kwargs: Any) -> Any:
        before = digest_of([*args, kwargs])

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            if not found and last and digest_of([*args, kwargs]) != before:
                found.append(last[-1])
            piece = next((p for p in pieces if p.function.__code__ is frame.f_code), None)
            if piece and event == "line":
                last.append((piece, frame.f_lineno))
            return on_line if piece and not found else None

        sys.settrace(lambda frame, *_: on_line if _owner(pieces, frame) else None)
        try:
            return function(*args, **kwargs)
        finally:
            sys.settrace(None)

    with suppress(Exception, TooSlow), time_limit(0.3):
        result_of(watched, *copy.deepcopy((case.args, case.kwargs)), cases.call)
    for piece, number in found:
        if around := _statements_at(piece, number):
            yield Finding("changes_here", [Spot.of(piece, around[-1])])


def endless_loop(
    pieces: list[Piece], cases: CaseSet, case: RecordedCase, function: Function
) -> Iterator[Finding]:
    try:
        with suppress(Exception), time_limit(0.1):
            result_of(function, *copy.deepcopy((case.args, case.kwargs)), cases.call)
    except TooSlow as stop:
        for frame in own_frames(stop):
            if piece := _owner(pieces, frame.frame):
                around = _statements_at(piece, frame.line_number)
                if loops := [node for node in around if isinstance(node, ast.While)]:
                    yield Finding("endless", [Spot.of(piece, loops[-1])])
                    return


def _owner(pieces: list[Piece], frame: FrameType) -> Piece | None:
    return next((piece for piece in pieces if piece.function.__code__ is frame.f_code), None)


def _statements_at(piece: Piece, number: int) -> list[ast.stmt]:
    """From the outermost to the innermost."""
    statements = [slot.node for slot in slots(piece.tree) if isinstance(slot.node, ast.stmt)]
    return [node for node in statements if node.lineno <= number <= (node.end_lineno or 0)]
