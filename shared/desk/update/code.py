"""Keep a student's code running when the code around it is corrected."""

import ast
import re
from collections.abc import Iterable, Iterator

from shared.notebook.cells import statements_of

_STUB_BODY = re.compile(r"^ +(?:# Replace the next line.*\n +)?raise NotImplementedError", re.M)


def under_new_stub(answer: str, old_stub: str, new_stub: str) -> str | None:
    """Return the student's code below the corrected docstring, or None if that is not safe."""
    old_head, *old_rest = _STUB_BODY.split(old_stub, maxsplit=1)
    new_head, *new_rest = _STUB_BODY.split(new_stub, maxsplit=1)
    if not answer.startswith(old_head) or old_rest != new_rest:
        return None
    if not set(_signatures(old_stub)) <= set(_signatures(new_stub)):
        return None
    return new_head + answer.removeprefix(old_head)


def lost_imports(old: Iterable[str], new: Iterable[str], own: Iterable[str]) -> list[str]:
    """Return the imports that the student's code uses, and provided cells no longer make."""
    still_there = {name for source in new for name, _ in _imports(source)}
    used = set(re.findall(r"\w+", "\n".join(own)))
    lost = (line for source in old for name, line in _imports(source) if name in used - still_there)
    return list(dict.fromkeys(lost))


def _signatures(source: str) -> Iterator[tuple[str, ...]]:
    """Yield each name that a cell defines, with the names of its arguments."""
    for node in statements_of(source):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            arguments = [arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)]
            yield (node.name, *arguments)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            yield (ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target),)


def _imports(source: str) -> Iterator[tuple[str, str]]:
    for node in statements_of(source):
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                yield name, f"{origin}import {ast.unparse(alias)}"
