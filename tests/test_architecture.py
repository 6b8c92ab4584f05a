"""Imports are declared, and load the heavy libraries only where they are used.

Their direction is held by import-linter, from pyproject.toml.
"""

import ast
import re
import subprocess
import sys
from functools import cache
from importlib.metadata import packages_distributions

import pytest
import tomli

from autograder.build.imports import imported
from tests.support.course import ROOT, UNITS, unzip

OURS = ("shared", "solutions", "autograder", "benchmarks", "tests")


@cache
def imports_in(package):
    """Each file of a package or module, with each dotted name that it imports."""
    place = ROOT.joinpath(*package.split("."))
    paths = [*place.rglob("*.py"), *filter(lambda path: path.exists(), [place.with_suffix(".py")])]
    files = [path.relative_to(ROOT) for path in paths]
    return [
        (str(file), name)
        for file in files
        for name in imported(ast.parse((ROOT / file).read_bytes()), file.parts[:-1])
    ]


def test_every_library_that_the_product_imports_is_declared():
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    lines = [*project["dependencies"], *extras["hw3"], *extras["models"]]
    declared = {re.match(r"[\w-]+", line)[0] for line in lines}
    # These are only ever imported where a student's notebook server has brought them.
    declared |= {"google", "ipywidgets", "jupyter-server"}
    modules = {name.split(".")[0] for part in OURS[:3] for _, name in imports_in(part)}
    installed = packages_distributions()
    names = {installed.get(m, [m])[0] for m in modules - {*OURS, *sys.stdlib_module_names}}
    assert {name.lower().replace("_", "-") for name in names} - declared == set()


def test_importing_shared_loads_no_torch():
    code = "import shared, shared.data.adult, shared.desk, shared.embeddings, shared.metrics, sys\n"
    code += "assert not {'torch', 'matplotlib', 'otter'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


@pytest.mark.parametrize("unit", [unit for unit in UNITS if unit != "hw3"])
def test_grading_a_lab_loads_no_torch(built, graders, unit, tmp_path):
    work = built.solution(unit)
    for name in graders(unit).grading.answers:
        work.start_with(name, "import sys; assert 'torch' not in sys.modules")
    assert graders(unit)(work).is_full
    source = unzip(built.zip(unit, "autograder"), tmp_path)
    code = "import autograder.runner.grade, autograder.runner.grading as g, pathlib, sys\n"
    code += "g.Grading(pathlib.Path('..')).checks; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=source / "files")
