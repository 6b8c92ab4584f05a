"""Which libraries a unit needs, and their versions in the lock."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import packages_distributions
from pathlib import Path

from autograder.build.source import read_source
from autograder.build.unit import Unit
from autograder.course import BUNDLED

LOCK = Path(__file__).with_name("lock.txt")
# By import name, with the name that pip knows.
FOR_ANSWERS = {
    "numpy": "numpy",
    "scipy": "scipy",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "matplotlib": "matplotlib",
    "tqdm": "tqdm",
}
FOR_RUNNER = {"IPython": "ipython", "psutil": "psutil", "pyseccomp": "pyseccomp"}
_NOT_INSTALLED = {"shared", "solutions", "google", "IPython", "torch", *sys.stdlib_module_names}


def grader_libraries(unit: Unit) -> list[str]:
    """The import names that an answer may use."""
    sources = [unit.checks_source, *map(unit.source.standalone, unit.questions)]
    modules = {name.split(".")[0] for source in sources for name in _imported(source)}
    return [*FOR_ANSWERS, *({"torch"} & modules)]


def image_requirements(unit: Unit) -> str:
    names = FOR_ANSWERS | FOR_RUNNER
    return pinned(names.get(module, module) for module in [*grader_libraries(unit), *FOR_RUNNER])


def student_requirements(unit: Unit) -> str:
    """What answers may use, and what the demos import, themselves or through `shared`."""
    wanted = list(_imported(read_source(unit.source.path)))
    modules = {name.split(".")[0] for name in wanted} & {"torch"} | set(grader_libraries(unit))
    seen = set()
    while wanted:
        if (name := wanted.pop()) in seen:
            continue
        seen.add(name)
        if (package := name.split(".")[0]) not in _NOT_INSTALLED:
            modules.add(package)
        elif package == "shared":
            path = BUNDLED.joinpath(*name.split("."))
            for file in filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"]):
                wanted += _imported(read_source(file))
    installed = packages_distributions()
    return pinned(["jupyterlab", *(installed.get(module, [module])[0] for module in modules)])


def pinned(names: Iterable[str]) -> str:
    """The lock's lines for `names`: one for each range of Python versions."""
    lock = LOCK.read_text().splitlines()
    lines = []
    for name in sorted({re.sub(r"[-_.]+", "-", name).lower() for name in names}):
        lines += [line for line in lock if line.startswith(f"{name}==")] or [name]
    return "".join(f"{line}\n" for line in lines)


def _imported(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
