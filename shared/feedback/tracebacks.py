"""Show an error as the student's own lines, with the shapes, dtypes and values on them."""

import ast
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from shared.feedback.display import count, cut, show
from shared.feedback.source import characters, is_students, lines_of, statement_at
from shared.feedback.tables import is_pandas

MAX_FRAMES = 3
MAX_LINES = 4
MAX_NAMES = 8
MAX_SHOWN_CHARACTERS = 60


@dataclass(frozen=True)
class StudentFrame:
    """One of the student's lines on the way to an error."""

    frame: FrameType
    line_number: int
    instruction: int
    function: str
    names: dict[str, Any]  # the local ones

    @property
    def filename(self) -> str:
        return self.frame.f_code.co_filename

    @cached_property
    def statement(self) -> ast.AST | None:
        """Return the statement on this line. Of a loop or an `if`, return only its head."""
        found = statement_at(self.filename, self.line_number)
        return getattr(found, "test", None) or getattr(found, "iter", found)

    @cached_property
    def columns(self) -> tuple[int, int] | None:
        """Return where the expression that raised starts and ends, if it is on one line."""
        positions: Any = getattr(self.frame.f_code, "co_positions", tuple)()
        first, last, start, end = next(islice(positions, self.instruction // 2, None), [None] * 4)
        return None if start is None or end is None or first != last else (start, end)

    @property
    def nodes(self) -> list[ast.AST]:
        """Return every syntax node of the statement."""
        return list(ast.walk(self.statement)) if self.statement else []

    @property
    def values(self) -> dict[str, Any]:
        """Return the local values that the expression reads, or else that its statement does."""
        updated = self.statement.target if isinstance(self.statement, ast.AugAssign) else None
        names = [
            node for node in self.nodes if isinstance(node, ast.Name) and node.id in self.names
        ]
        names = [node for node in names if isinstance(node.ctx, ast.Load) or node is updated]
        names.sort(key=lambda node: (node.lineno, node.col_offset))
        start, end = self.columns or (0, 0)
        inside = [n for n in names if n.lineno == self.line_number and start <= n.col_offset < end]
        if isinstance(self.statement, ast.Assign) and start == self.statement.col_offset:
            inside = []  # it failed as it stored the value, so both sides matter
        return {node.id: self.names[node.id] for node in inside or names}


def own_frames(error: BaseException) -> list[StudentFrame]:
    """Return the student's lines on the way to an error, outermost first."""
    frames: list[StudentFrame] = []
    link = error.__traceback__
    while link:
        code = link.tb_frame.f_code
        if is_students(code.co_filename):
            function, names = code.co_name, dict(link.tb_frame.f_locals)
            is_comprehension = function.endswith(("comp>", "<genexpr>"))
            if is_comprehension and frames:  # it is part of the line that holds it
                outer = frames.pop()
                function, names = outer.function, outer.names | names
            frames.append(
                StudentFrame(link.tb_frame, link.tb_lineno or 0, link.tb_lasti, function, names)
            )
        link = link.tb_next
    return frames


def explain(error: BaseException) -> str:
    """Return a traceback of the student's own lines, ending in the error's message."""
    message = cut("".join(traceback.format_exception_only(error)).strip(), 500)
    return "\n".join(filter(None, [own_lines(error), message]))


def own_lines(error: BaseException) -> str:
    """Return the last few of the student's lines on the way to an error, with their values."""
    frames = {(frame.filename, frame.line_number): frame for frame in own_frames(error)}
    return "\n".join(line for frame in [*frames.values()][-MAX_FRAMES:] for line in _shown(frame))


def _shown(frame: StudentFrame) -> Iterator[str]:
    path = frame.filename.replace("\\", "/")
    source = "your cell" if "ipykernel" in path or "ipython" in path else path.split("/")[-1]
    yield f"{source}, line {frame.line_number}, in {frame.function}"
    lines = lines_of(frame.filename)
    first = getattr(frame.statement, "lineno", frame.line_number)
    last = getattr(frame.statement, "end_lineno", frame.line_number)
    if last - first >= MAX_LINES:
        first = last = frame.line_number
    shown = lines[first - 1 : last]
    margin = min((len(line) - len(line.lstrip()) for line in shown if line.strip()), default=0)
    for number, line in enumerate(shown, first):
        yield f"  {cut(line[margin:], 200)}"
        if number == frame.line_number and (carets := _carets(frame, line)):
            yield f"  {carets[margin:]}"
    if frame.function != "<module>":
        described = ((name, _described(value)) for name, value in frame.values.items())
        yield from [f"  `{name}` is {text}" for name, text in described if text][:MAX_NAMES]


def _carets(frame: StudentFrame, line: str) -> str:
    if frame.columns is None or len(line) > 200:
        return ""
    start, end = (characters(line, offset) for offset in frame.columns)
    return " " * start + "^" * (end - start) if end - start < len(line.strip()) else ""


def _described(value: Any) -> str:
    with suppress(Exception):  # a student's own class may do anything
        return _description(value)
    return ""


def _description(value: Any) -> str:
    kind = type(value).__name__
    if value is None:
        return "None"
    if isinstance(value, bool | int | float | str | np.generic):
        plain = value.item() if isinstance(value, np.generic) else value
        return f"the {type(plain).__name__} {cut(show(plain), MAX_SHOWN_CHARACTERS)}"
    if is_pandas(value):
        side, labels = ("labels", value.index) if value.ndim == 1 else ("columns", value.columns)
        return f"a {kind} of shape {value.shape} with the {side} {cut(show([*labels[:20]]), 90)}"
    if isinstance(value, np.ndarray) or hasattr(value, "requires_grad"):
        noun = "an array" if isinstance(value, np.ndarray) else "a tensor"
        text = f"{noun} of shape {tuple(value.shape)}, {str(value.dtype).removeprefix('torch.')}"
        text += ", with gradients" if getattr(value, "requires_grad", False) else ""
        return text + (_if_short(value.tolist()) if np.prod(value.shape) <= 12 else "")
    if isinstance(value, Mapping):
        return f"a {kind} with the keys {cut(show([*islice(value, 20)]), 90)}"
    if isinstance(value, list | tuple | set):
        items = list(islice(value, 20))
        is_simple = all(isinstance(item, int | float | str | tuple | np.generic) for item in items)
        return f"a {kind} of {count(len(value), 'item')}" + _if_short(items) * is_simple
    if isinstance(value, Iterator):
        return "an iterator, which gives its items once"
    return "" if callable(value) else f"a {kind}"


def _if_short(items: Any) -> str:
    text = show(items, digits=4)
    return f": {text}" if items != [] and len(text) <= MAX_SHOWN_CHARACTERS else ""
