"""Record where in the student's code an error was raised, as plain data."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from shared.feedback.source import statement_at
from shared.feedback.tracebacks import StudentFrame, own_frames

MAX_CHARACTERS = 1000
MAX_NAMES = 100

# Where a `raise` stands in its function.
ALONE, LAST, FOLLOWED, NESTED = "alone", "last", "followed", "nested"


@dataclass(frozen=True)
class ErrorSite:
    """The facts about an error that are gone once its traceback is."""

    message: str = ""
    in_own_code: bool = False  # False if none of the student's lines led to it
    statement: str = ""  # the last of their statements that did, if its source is known
    variables: list[str] = field(default_factory=list)  # the local names at that point
    types: list[str] = field(default_factory=list)  # of the values that the statement reads
    raise_position: str = ""  # ALONE, LAST, FOLLOWED or NESTED, if the statement is a `raise`

    @classmethod
    def of(cls, error: BaseException) -> "ErrorSite":
        """Describe an error that has just been caught."""
        message = ""
        with suppress(Exception):  # its class may be the student's own
            message = " ".join(str(error)[:MAX_CHARACTERS].split())
        if not (frames := own_frames(error)):
            return cls(message)
        frame = frames[-1]
        return cls(
            message,
            in_own_code=True,
            statement=ast.unparse(frame.statement)[:MAX_CHARACTERS] if frame.statement else "",
            variables=list(frame.names)[:MAX_NAMES],
            types=sorted(set(map(_type_name, frame.values.values()))),
            raise_position=_raise_position(frame),
        )

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "ErrorSite":
        """Read what a student's process wrote, which may be of any size."""

        def text(value: Any) -> str:
            return str(value)[:MAX_CHARACTERS]

        return cls(
            text(data["message"]),
            bool(data["in_own_code"]),
            text(data["statement"]),
            [text(name) for name in data["variables"][:MAX_NAMES]],
            [text(name) for name in data["types"][:MAX_NAMES]],
            text(data["raise_position"]),
        )


def _type_name(value: Any) -> str:
    return "iterator" if isinstance(value, Iterator) else type(value).__name__


def _raise_position(frame: StudentFrame) -> str:
    if not isinstance(frame.statement, ast.Raise):
        return ""
    function = statement_at(frame.filename, frame.frame.f_code.co_firstlineno)
    if not isinstance(function, ast.FunctionDef):
        return ALONE
    if frame.statement not in function.body:
        return NESTED
    if function.body[-1] is not frame.statement:
        return FOLLOWED
    return ALONE if len(function.body) == 1 + bool(ast.get_docstring(function)) else LAST
