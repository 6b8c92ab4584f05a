"""Import a unit's code, so that one course's units never stand in for another's.

A course's own units use the same module names as the bundled ones, such as `solutions.hw3`.
They are imported under a private prefix, and the import statements in them are pointed at it.
"""

import builtins
import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.course import BUNDLED
from autograder.errors import FairlabError

_UNIT_PARENTS = ("solutions", "autograder.questions")
_SHARED_PACKAGES = ("solutions", "autograder", "autograder.questions")


def import_authored(root: Path, module: str) -> ModuleType:
    """Import `module` as the units in the folder `root` see it."""
    with authored_code(f"importing {module}"):
        return importlib.import_module(module if root == BUNDLED else _folder(root).name_of(module))


def authored_namespace(root: Path) -> dict[str, Any]:
    """Return globals for running code whose imports should find the units in `root`."""
    return {"__builtins__": vars(builtins) if root == BUNDLED else _folder(root).builtins}


@contextmanager
def under_its_own_name(root: Path, package: str) -> Iterator[None]:
    """Make a unit's package importable by its usual name, as `importlib.resources` needs."""

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]
        return {name: sys.modules.pop(name) for name in names}

    if root == BUNDLED:
        yield
        return
    modules = {package: import_authored(root, package)}
    demos = Path(*package.split("."), "demos")
    if (BUNDLED / demos).is_dir() and not (root / demos).is_dir():
        modules[f"{package}.demos"] = importlib.import_module(f"{package}.demos")
    others = take_out()
    sys.modules.update(modules)
    try:
        yield
    finally:
        take_out()
        sys.modules.update(others)


@contextmanager
def authored_code(doing: str) -> Iterator[None]:
    """Turn an error in a unit's own code into a message that names its line."""
    try:
        yield
    except FairlabError:
        raise
    except SyntaxError as error:
        raise FairlabError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if {"solutions", "questions"} & set(Path(f.filename).parts)]
        place = f"{own[-1].filename}, line {own[-1].lineno}: " if own else ""
        raise FairlabError(f"{place}{doing} failed with {type(error).__name__}: {error}") from error


def place_of(function: Any) -> str:
    """Return the file and line at which the author wrote `function`."""
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(function)


class _CourseFolder(MetaPathFinder):
    """An import hook that finds one course's units under a private prefix."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.prefix = f"course_{hashlib.sha256(bytes(root)).hexdigest()[:12]}"
        self.builtins = {**vars(builtins), "__import__": self._import}
        sys.modules[self.prefix] = self._package(self.prefix, root)
        for name in _SHARED_PACKAGES:
            self._overlay(name)
        sys.meta_path.insert(0, self)

    def name_of(self, module: str) -> str:
        """Return the private name of a module that this folder has, and any other unchanged."""
        if module in _SHARED_PACKAGES or self._has(module):
            return f"{self.prefix}.{module}"
        return module

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(f"{self.prefix}."):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin, self.builtins)
        return spec

    def _has(self, module: str) -> bool:
        for parent in _UNIT_PARENTS:
            if module.startswith(f"{parent}."):
                child = module.removeprefix(f"{parent}.").split(".")[0]
                path = self.root.joinpath(*parent.split("."), child)
                if f"{module}.".startswith(f"{parent}.{child}.demos.") and path.is_dir():
                    return (path / "demos").is_dir()  # a copy without any uses the bundled demos
                return any(path.glob("*.py")) or path.with_suffix(".py").is_file()
        return False

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if level:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(self.name_of(name), globals, locals, fromlist)
        top = name.split(".")[0]
        if not fromlist and top in _SHARED_PACKAGES:  # `import solutions.a.b` binds `solutions`
            return sys.modules[self.name_of(top)]
        return module

    def _overlay(self, name: str) -> None:
        """Register a package with this folder's modules, and the bundled ones under other names."""
        bundled = importlib.import_module(name)
        package = self._package(self.name_of(name), self.root.joinpath(*name.split(".")))

        def attribute(child: str) -> Any:
            full = f"{name}.{child}"
            if self.name_of(full) == full and hasattr(bundled, child):
                return getattr(bundled, child)
            try:
                return importlib.import_module(self.name_of(full))
            except ModuleNotFoundError as error:
                if error.name != full:
                    raise
                raise AttributeError(f"module {name!r} has no attribute {child!r}") from None

        vars(package)["__getattr__"] = attribute
        sys.modules[package.__name__] = package

    @staticmethod
    def _package(name: str, folder: Path) -> ModuleType:
        package = ModuleType(name)
        package.__path__ = [str(folder)]
        vars(package)["__file__"] = None
        return package


class _Loader(SourceFileLoader):
    """A loader whose modules import through their course's own `__import__`."""

    def __init__(self, name: str, path: str, own_builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self.own_builtins = own_builtins

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.own_builtins
        # From the source each time: cached bytecode misses an edit made within the same second.
        exec(self.source_to_code(self.get_data(self.path), self.path), vars(module))


@cache
def _folder(root: Path) -> _CourseFolder:
    return _CourseFolder(root)
