"""Imports run one way, and the heavy libraries load only where they are used."""

import ast
import subprocess
import sys

import pytest

from tests.support.course import ROOT, unzip

OURS = ("shared", "solutions", "autograder", "benchmarks", "tests")
ALLOWED = {
    "shared": ("shared",),
    "solutions": ("shared", "solutions"),
    "autograder/questions": ("shared", "solutions", "autograder.questions"),
    "autograder/runner": ("shared", "autograder.runner"),
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield str(node.module)


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_run_one_way(folder):
    wrong = [
        (path, module)
        for path in (ROOT / folder).rglob("*.py")
        for module in imported(path)
        if module.split(".")[0] in OURS and not module.startswith(ALLOWED[folder])
    ]
    assert wrong == []


def test_importing_shared_loads_no_torch():
    code = "import shared, shared.data.adult, shared.desk, shared.embeddings, shared.metrics, sys\n"
    code += "assert not {'torch', 'matplotlib', 'otter'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


@pytest.mark.parametrize("unit", ["lab4", "lab5"])
def test_grading_a_lab_loads_no_torch(built, graders, unit, tmp_path):
    work = built.solution(unit)
    for name in graders(unit).grading.questions:
        work.start_with(name, "import sys; assert 'torch' not in sys.modules")
    assert graders(unit)(work).is_full
    source = unzip(built.zip(unit, "autograder"), tmp_path)
    code = "import autograder.runner.grade, autograder.runner.grading as g, pathlib, sys\n"
    code += "g.Grading(pathlib.Path('..')).checks; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=source / "files")
