"""Let this process import the image's packages, all of them and no others, whatever is installed.

The *image* is what the autograder zip installs on Gradescope.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # a process hides the other packages before it imports any
    from shared.feedback.suite import Suite

_FOR_THE_RUNNER = ("ipython", "psutil", "pyseccomp")
_REQUIREMENT = re.compile(r"^Requires-Dist: (([\w.-]+)(?!.*\bextra ==).*)$", re.MULTILINE)


def image_packages(suite: "Suite") -> list[str]:
    """Return the names of the image's distributions, or at least of those that need the rest."""
    return [*suite.read("unit.json").get("packages", ()), *suite.libraries, *_FOR_THE_RUNNER]


def library_folders() -> list[str]:
    """Return the folders on Python's path that hold installed packages."""
    return [entry for entry in sys.path if entry.endswith("-packages")]


def installed(folders: Iterable[str]) -> dict[str, Path]:
    """Return the folder of metadata of each distribution in `folders`. The first found counts.

    A folder's name holds the version. importlib.metadata would parse every README to find it.
    """
    found: dict[str, Path] = {}
    for folder in folders:
        for path in Path(folder).glob("*.*-info"):
            found.setdefault(distribution_of(path.stem.partition("-")[0]), path)
    return found


def versions(packages: Iterable[str]) -> dict[str, str]:
    """Return the version of each of `packages` that is installed, less a label such as "+cpu"."""
    found = installed(library_folders())
    present = {
        name: found[distribution_of(name)] for name in packages if distribution_of(name) in found
    }
    return {name: re.split(r"[-+]", f"{path.stem}-")[1] for name, path in present.items()}


def hide_other_packages(packages: Collection[str], folders: list[str], ours: str) -> None:
    """From now on, find only `packages` in `folders`, and only `shared` in the folder `ours`.

    This holds for the libraries' own imports too, so that `df.style` fails here if it does there.
    """
    allowed = dict.fromkeys(folders, _import_names(packages, folders)) | {ours: {"shared"}}
    usual_hooks = list(sys.path_hooks)

    def hook(folder: str) -> _Filtered:
        if folder not in allowed:
            raise ImportError
        return _Filtered(usual_hooks[-1](folder), allowed[folder].__contains__)

    sys.path_hooks.insert(0, hook)
    for folder in allowed:
        sys.path_importer_cache.pop(folder, None)


class _Filtered:
    """Finds the modules of a folder whose names are allowed."""

    def __init__(self, finder: Any, is_allowed: Callable[[str], bool]) -> None:
        self._finder, self._is_allowed = finder, is_allowed

    def find_spec(self, name: str, target: Any = None) -> ModuleSpec | None:
        return self._finder.find_spec(name, target) if self._is_allowed(name) else None

    def invalidate_caches(self) -> None:
        self._finder.invalidate_caches()


def _import_names(packages: Collection[str], folders: list[str]) -> set[str]:
    """Return what `packages` can be imported as, with what they need on this system."""
    found = installed(folders)
    wanted, names = list(dict.fromkeys(map(distribution_of, packages))), set(packages)
    for package in wanted:  # it grows while it is read
        if package not in found:
            continue
        listed = _text(found[package] / "RECORD") or _text(found[package] / "top_level.txt")
        names.update(re.findall(r"(?m)^\w+", listed), [package])
        for line, name in _REQUIREMENT.findall(_text(found[package] / "METADATA")):
            if distribution_of(name) in found.keys() - wanted and _applies(line):
                wanted.append(distribution_of(name))
    return names


def _applies(requirement: str) -> bool:
    if ";" not in requirement:
        return True
    from packaging.markers import Marker

    return Marker(requirement.partition(";")[2]).evaluate()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def distribution_of(name: str) -> str:
    """Return a distribution's name in one spelling, given any, or its name for `import`."""
    return re.sub(r"[-_.]+", "_", {"sklearn": "scikit-learn"}.get(name, name)).lower()
