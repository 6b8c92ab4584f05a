"""What a build writes for every unit."""

import io
import json
import re
import zipfile
from itertools import pairwise

import nbformat
import pytest

from autograder.build.assignments import stale_files
from autograder.build.draws import hidden_cases
from autograder.build.json_text import json_bytes
from autograder.build.manifest import manifest
from autograder.build.notebook import build_notebook, notebook_bytes
from autograder.build.output import zip_bytes
from autograder.build.unit_build import UnitBuild
from autograder.course import open_course
from autograder.units.load import load_unit
from autograder.units.unit import required_points
from shared.feedback.values import encode
from shared.installer import read_pins
from tests.support.course import ROOT, SEED, UNITS
from tests.support.units import bundled

pytestmark = [pytest.mark.parametrize("unit", UNITS), pytest.mark.slow]

MAX_STUDENT_ZIP_BYTES = 12_000_000


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_committed_assignment_is_current_whatever_the_seed(built, unit):
    built.dist(unit)
    folder = built.folder / "assignments" / unit
    files = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("tests/**/*.*")}
    assert len(files) > 2 * len(bundled(unit).questions)
    # These two hold the course's name and limits, which the test course has changed.
    stub = build_notebook(bundled(unit), solved=False)
    files[f"{unit}.ipynb"] = notebook_bytes(stub)
    files["tests/cases/unit.json"] = json_bytes(
        manifest(bundled(unit), stub, bundled(unit).present), 2
    )
    assert stale_files(ROOT / "assignments" / unit, files) == [], "run make"


def test_hidden_inputs_follow_the_seed(built, unit):
    files, loaded = contents(built.zip(unit, "autograder")), bundled(unit)
    for name, question in loaded.questions.items():
        theirs = json.loads(files[f"tests/cases/{name}.hidden.json"])["cases"]
        for seed, is_same in ((SEED, True), ("another seed", False)):
            drawn = [encode(case.args) for _, case in hidden_cases(loaded, question, seed)]
            assert (json.dumps(drawn) == json.dumps([c["args"] for c in theirs])) == is_same, name


def test_a_second_build_with_no_cache_gives_the_same_bytes(built, unit, tmp_path, monkeypatch):
    first = built.dist(unit)
    monkeypatch.setenv("FAIRLAB_CACHE", str(tmp_path / "cache"))
    kit = UnitBuild(load_unit(open_course(built.folder), unit))
    second = {
        f"{unit}-student.zip": zip_bytes(kit.student()),
        f"{unit}-autograder.zip": zip_bytes(kit.autograder()),
        f"{unit}-solution.ipynb": notebook_bytes(build_notebook(kit.unit, solved=True)),
    }
    assert {path.name for path in first.iterdir()} == second.keys()
    assert [name for name in second if (first / name).read_bytes() != second[name]] == []


def test_the_student_zip_has_all_that_is_needed_and_no_secret(built, unit):
    assert built.zip(unit, "student").stat().st_size < MAX_STUDENT_ZIP_BYTES
    files = contents(built.zip(unit, "student"))
    assert {f"{unit}.ipynb", "README.md", "start.py", "shared/__init__.py"} <= files.keys()
    assert not [name for name in files if name.endswith((".hidden.json", "grading.json"))]
    assert not [name for name in files if name.startswith("solutions")]
    assert {name.split("/")[2] for name in files if name.startswith("shared/demos/")} == {
        "__init__.py",
        unit,
    }
    assert not [name for name in files if name.startswith("autograder/questions")]
    assert not [name for name, content in files.items() if SEED.encode() in content]
    assert (b"torch" in files["requirements.txt"]) == (unit == "hw3")
    notebook = nbformat.read(io.StringIO(files[f"{unit}.ipynb"].decode()), 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    text = "\n".join(cell.source for cell in notebook.cells)
    for heading in ("Goals", "Prerequisites", "100 points", "hours", "Collaboration and AI"):
        assert heading in text
    for part in ("**Predict.**", "<details>", "```pycon"):
        assert part in text


def test_the_image_gets_only_what_grading_needs(built, unit):
    files = contents(built.zip(unit, "autograder"))
    assert (b"download.pytorch.org" in files["setup.sh"]) == (unit == "hw3")
    heavy = (b"otter", b"jupyter", b"nvidia", b"transformers")
    assert not any(word in files["requirements.txt"] for word in heavy)
    pins = read_pins(files["requirements.txt"].decode())
    for_students = contents(built.zip(unit, "student"))
    assert pins == json.loads(for_students["tests/cases/unit.json"])["packages"]
    assert pins.items() <= read_pins(for_students["requirements.txt"].decode()).items()
    assert not [name for name, content in files.items() if SEED.encode() in content]
    with zipfile.ZipFile(built.zip(unit, "autograder")) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111


def test_the_build_prints_what_gradescope_asks_for(built, unit):
    loaded, log = bundled(unit), built.log(unit)
    assert f"Autograder points: {required_points(loaded.code_items):g}" in log
    assert all(item.title in log for item in loaded.written_items)


def test_no_sentence_is_cut_by_a_number_that_markdown_takes_for_a_list(unit):
    cells = build_notebook(bundled(unit), solved=True).cells
    for text in (cell.source for cell in cells if cell.cell_type == "markdown"):
        numbers = [0, *map(int, re.findall(r"(?m)^[> ]*(\d+)\. ", text))]
        assert all(number in (1, last + 1) for last, number in pairwise(numbers)), text
