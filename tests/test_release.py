"""A course that was written for a release builds, once the imports that have moved are changed."""

import re
import shutil
import subprocess
import sys

import pytest

from autograder.course import open_course
from autograder.migrations.imports import REPLACEMENTS, OldImports, require_current_imports
from autograder.units.source import code_of, top_level_imports
from tests.support.course import ROOT, Built, fairlab, unzip
from tests.support.running import run_all

ARCHIVE = ROOT / "tests/release/course.tar.xz"


def with_current_imports(source):
    """Apply the table of CHANGELOG.md, as its reader would."""
    for old, new in REPLACEMENTS.items():
        old_package, _, old_name = old.rpartition(".")
        new_package, _, new_name = new.rpartition(".")
        source = source.replace(f"from {old} import", f"from {new} import")
        pattern = rf"from {old_package} import {old_name} as"
        source = re.sub(pattern, f"from {new_package} import {new_name} as", source)
        if old_package == new_package:
            pattern = rf"(from {old_package} import [\w, ]*)\b{old_name}\b"
            source = re.sub(pattern, rf"\1{new_name} as {old_name}", source)
    return source


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release") / "course"
    shutil.unpack_archive(ARCHIVE, folder)
    for path in folder.rglob("*.py"):
        path.write_text(with_current_imports(path.read_text()))
    return Built(folder)


def test_each_import_that_has_moved_is_named_with_its_replacement(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path)
    course = open_course(tmp_path)
    with pytest.raises(OldImports) as raised:
        require_current_imports(course, course.units)
    assert {old.name for old in raised.value.found} == REPLACEMENTS.keys()
    done = fairlab("build", "lab4", cwd=tmp_path, check=False)
    assert "lab4/notebook.py, line 49" in done.stderr
    assert "solutions.lab4.demos.roc" in done.stderr
    assert not (tmp_path / "dist").exists()


@pytest.mark.slow
def test_an_own_unit_builds_and_its_solution_runs(course, tmp_path):
    folder = unzip(course.zip("mini", "student"), tmp_path)
    text = run_all(course.solution("mini"), folder / "mini.ipynb").text
    assert "Code: 2 of 2" in text
    assert "stopped early" not in text


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["hw3", "lab4", "lab5"])
def test_a_copied_unit_builds_and_its_zip_has_all_that_it_imports(course, unit, tmp_path):
    cells = [cell["source"] for cell in course.stub(unit).cells if cell["cell_type"] == "code"]
    imports = [line for cell in cells for line in top_level_imports(code_of(cell)).values()]
    ours = [line for line in imports if " shared" in line]
    assert len(ours) > 10
    code = "\n".join(["import sys; sys.modules['solutions'] = None", *ours])
    folder = unzip(course.zip(unit, "student"), tmp_path)
    subprocess.run([sys.executable, "-c", code], check=True, cwd=folder)
