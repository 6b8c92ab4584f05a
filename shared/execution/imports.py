"""What a student's code may import: the same on every machine, whatever else is installed."""

import builtins
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from typing import Any

from shared.execution.syntax import parse_python

_ALWAYS = {*sys.stdlib_module_names, "__main__", "shared", "IPython", "mpl_toolkits", "pylab"}


def may_import(module: str, libraries: Iterable[str]) -> bool:
    return module.split(".")[0] in {*_ALWAYS, *libraries}


def limit_imports(libraries: list[str], folder: Path, installed: list[str]) -> None:
    """For the notebook and the modules in `folder`. The libraries import whatever they need."""
    real_import = builtins.__import__
    ours = set(sys.modules)

    def is_students(importer: Any) -> bool:
        names = importer if isinstance(importer, dict) else {}
        return names.get("__name__") == "__main__" or str(folder) in str(names.get("__file__"))

    def is_own(name: str) -> bool:
        if PathFinder.find_spec(name, [entry for entry in sys.path if entry not in installed]):
            return True
        return name in sys.modules.keys() - ours and not PathFinder.find_spec(name, installed)

    def checked_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if (
            name == "tqdm.notebook" and fromlist and is_students(globals)
        ):  # it needs widgets, and nobody looks
            name = "tqdm.auto"
        top = name.split(".")[0]
        if is_students(globals) and not (level or may_import(top, libraries) or is_own(top)):
            raise ModuleNotFoundError(f"the grader has no module named {top!r}", name=top)
        return real_import(name, globals, locals, fromlist, level)

    builtins.__import__ = checked_import


def read_newer_syntax() -> None:
    """Let modules use the syntax that `parse_python` lets the notebook use."""
    real = SourceFileLoader.source_to_code

    def source_to_code(
        loader: SourceFileLoader, data: Any, path: Any, *more: Any, **named: Any
    ) -> Any:
        try:
            return real(loader, data, path, *more, **named)
        except SyntaxError:
            return compile(parse_python(bytes(data).decode("utf-8-sig")), path, "exec")

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment]
