"""Find the modules that some code imports, itself or through other files of ours."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from autograder.build.output import Files

_CHECKER = tuple(f"shared/{p}/" for p in ("desk", "execution", "feedback", "hints", "notebook"))


def imported(tree: ast.AST, package: Sequence[str] = ()) -> Iterator[str]:
    """Yield each imported name that could be a module. Relative imports start at `package`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = package[: len(package) + 1 - node.level] if node.level else []
            if module := ".".join([*parents, *filter(None, [node.module])]):
                yield from (f"{module}.{alias.name}" for alias in node.names)


def reached_from(names: Iterable[str], files: Files) -> set[str]:
    """Return `names`, their packages, and all that those import through the modules in `files`."""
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


@cache
def _needed_by(path: str, source: bytes) -> list[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # reported, with its line, by whatever imports the file
        return []
    if path.startswith(_CHECKER):
        # The checker imports a library inside a function only once an answer has used it.
        tree.body = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return list(imported(tree, path.split("/")[:-1]))
