"""Read the student's own source, as Python keeps it for tracebacks."""

import ast
import linecache
import os
import sysconfig
from functools import lru_cache
from pathlib import Path

CHECKS_FILE = "<checks>"
_FOLDERS = (sysconfig.get_path("stdlib"), Path(__file__).parents[1])
_NOT_THEIRS = (*(f"{folder}{os.sep}" for folder in _FOLDERS), "<frozen", CHECKS_FILE)


def is_students(filename: str) -> bool:
    """Return True if code from this file is neither ours nor a library's."""
    is_library = "-packages" in filename or filename.endswith((".pyx", ".pxi"))
    is_ours = "/autograder/runner/" in filename
    return not (is_library or is_ours or filename.startswith(_NOT_THEIRS))


def lines_of(filename: str) -> list[str]:
    """Return the lines of a file or cell, or none if its source is not to be had."""
    return [line.rstrip("\r\n") for line in linecache.getlines(filename)]


def tree_of(filename: str) -> ast.Module:
    """Return a file's syntax tree, or an empty one. Callers share it, so may not change it."""
    return _parsed("".join(linecache.getlines(filename)))


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def statement_at(filename: str, line_number: int) -> ast.stmt | None:
    """Return the innermost statement on a line, or None."""
    found = None
    waiting: list[ast.AST] = list(tree_of(filename).body)
    for node in waiting:
        first, last = getattr(node, "lineno", 0), getattr(node, "end_lineno", line_number)
        if first <= line_number <= last and not isinstance(node, ast.expr):
            found = node if isinstance(node, ast.stmt) else found
            waiting += ast.iter_child_nodes(node)
    return found


def characters(line: str, offset: int) -> int:
    """Return the column in `line` of an offset in bytes, which is how `ast` counts."""
    return len(line.encode(errors="replace")[:offset].decode(errors="ignore"))
