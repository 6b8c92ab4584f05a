"""Which modules some code imports, itself or through other files of ours."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from autograder.build.packages import Files

_CHECKER = tuple(f"shared/{p}/" for p in ("desk", "execution", "feedback", "hints", "notebook"))
_FORWARD = re.compile(rb'\bforward\(\s*__name__,\s*"(\w+)",\s*"([\w.]+)"')


def imported(tree: ast.AST, package: Sequence[str] = ()) -> Iterator[str]:
    """Every dotted name that could be a module. `package` is where relative imports start."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else []
            if module := ".".join([*parents, *filter(None, [node.module])]):
                yield from (f"{module}.{alias.name}" for alias in node.names)


def reached_from(names: Iterable[str], files: Files) -> set[str]:
    """`names`, their packages, and all that those import through the modules in `files`."""
    wanted, seen = list(names), set()
    while wanted:
        if not (name := wanted.pop()) or name in seen:
            continue
        seen.add(name)
        wanted.append(name.rpartition(".")[0])
        stem = name.replace(".", "/")
        for path in {f"{stem}.py", f"{stem}/__init__.py"} & files.keys():
            wanted += _needed_by(path, files[path])
    return seen


def _needed_by(path: str, source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # reported, with its line, by whatever imports the file
        return
    if path.startswith(_CHECKER):
        # The checker imports a library inside a function only once an answer has used it.
        tree.body = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    yield from imported(tree, path.split("/")[:-1])
    for unit, module in _FORWARD.findall(source):
        yield f"shared.demos.{unit.decode()}.{module.decode()}"
        yield f"solutions.{unit.decode()}.demos.{module.decode()}"
