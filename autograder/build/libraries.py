"""Find the libraries that a unit needs, and the one version of each that everybody gets."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.build.imports import imported, reached_from
from autograder.build.packages import shared_package
from autograder.errors import MissingLibrary
from autograder.units.source import code_of
from autograder.units.unit import Unit
from shared.installer import IMAGE_PYTHON, read_pins

LOCK = Path(__file__).with_name("lock.txt")
# These three lists hold import names. pyproject.toml pins each, and all that each requires.
FOR_ANSWERS = ["numpy", "scipy", "pandas", "sklearn", "matplotlib", "tqdm"]
FOR_RUNNER = ["IPython", "markdown_it", "PIL", "psutil", "pyseccomp"]
# pandas styles a table with jinja2. The rest are required on some systems or Pythons only, and are
# installed on all, so that one list of packages holds everywhere.
SUPPORTING = ["jinja2", "colorama", "pexpect", "typing_extensions", "tzdata"]

_NOT_FROM_PIP = {"shared", "solutions", "autograder", "google", *sys.stdlib_module_names}
_PACKAGE_OF = {"sklearn": "scikit-learn", "PIL": "pillow", "markdown_it": "markdown-it-py"}
_GPU_PACKAGES = ("nvidia-", "cuda-", "triton")
_IMAGE_MARKERS = {
    "os_name": "posix",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
    "python_version": IMAGE_PYTHON,
    "python_full_version": f"{IMAGE_PYTHON}.0",
}


def grader_libraries(unit: Unit) -> list[str]:
    """Return the import names that students are told of: the common ones, then the unit's own."""
    sources = [
        unit.checks_source,
        *map(unit.source.standalone, [*unit.questions, *unit.source.references]),
    ]
    used = {name for source in sources for name in _top_level_imports(source)}
    own = {*unit.declared.libraries, *used} - _NOT_FROM_PIP - {*FOR_ANSWERS}
    return [*FOR_ANSWERS, *sorted(own)]


def image_packages(own_modules: Iterable[str] = ()) -> dict[str, str]:
    """Return the version of every package in the image of a unit that imports `own_modules`."""
    wanted = [*FOR_ANSWERS, *FOR_RUNNER, *SUPPORTING, *own_modules]
    waiting = [(_package_of(module), "") for module in wanted]
    seen = set()
    while waiting:
        if (package_and_extra := waiting.pop()) not in seen:
            seen.add(package_and_extra)
            waiting += _required_by(*package_and_extra)
    return {name: _locked().get(name) or _installed_version(name) for name, _ in sorted(seen)}


def describe_image(unit: Unit) -> dict[str, Any]:
    """Return the keys of unit.json that let start.py and the checks match the unit's image."""
    common = as_requirements(image_packages()).encode()
    return {
        "python": IMAGE_PYTHON,
        "packages": image_packages(grader_libraries(unit)),
        # The name of the students' environment, which all units with these versions share.
        "environment": f"env-{hashlib.sha256(common).hexdigest()[:8]}",
    }


def student_requirements(unit: Unit) -> str:
    """Return requirements.txt: the image's packages, JupyterLab, and what provided cells import."""
    cells = [code_of(cell.source) for cell in unit.source.cells if cell.cell_type == "code"]
    names = reached_from([name for cell in cells for name in imported(cell)], shared_package(unit))
    modules = {name.split(".")[0] for name in names} - _NOT_FROM_PIP
    modules -= set(unit.declared.optional_libraries)
    # A library that only provided cells import need not be installed where the unit is built.
    pins = {name: _locked().get(name, "") for name in map(_package_of, ["jupyterlab", *modules])}
    return as_requirements(pins | image_packages(grader_libraries(unit)))


def as_requirements(pins: Mapping[str, str]) -> str:
    """Return the lines of a requirements file. A package with an empty version is not pinned."""
    return "".join(
        f"{name}=={pins[name]}\n" if pins[name] else f"{name}\n" for name in sorted(pins)
    )


@cache
def _top_level_imports(source: str) -> frozenset[str]:
    return frozenset(name.split(".")[0] for name in imported(ast.parse(source)))


@cache
def _locked() -> dict[str, str]:
    return read_pins(LOCK.read_text(encoding="utf-8"))


@cache
def _package_of(module: str) -> str:
    name = canonicalize_name(_PACKAGE_OF.get(module, module))
    if name in _locked():  # asking what is installed takes half a second
        return name
    return canonicalize_name(packages_distributions().get(module, [module])[0])


def _installed_version(package: str) -> str:
    return distribution(package).version.partition("+")[0]


@cache
def _required_by(package: str, extra: str) -> list[tuple[str, str]]:
    """Return what `package[extra]` requires in the image, as pairs of a package and an extra."""
    try:
        requirements = map(Requirement, distribution(package).requires or [])
    except PackageNotFoundError:
        raise MissingLibrary(
            f"The autograder needs {package}, which is not installed. To get it: "
            f"pip install {package}"
        ) from None
    return [
        (name, its_extra)
        for required in requirements
        if not required.marker or required.marker.evaluate(_IMAGE_MARKERS | {"extra": extra})
        if not (name := canonicalize_name(required.name)).startswith(_GPU_PACKAGES)
        for its_extra in ["", *required.extras]
    ]
