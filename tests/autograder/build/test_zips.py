"""What a build writes."""

import io
import json
import zipfile

import nbformat
import pytest

from autograder.build.assignments import refresh_assignment, stale_files
from autograder.build.kits import Kit
from autograder.build.unit import load_unit, required_points
from autograder.course import open_course
from tests.support.course import ROOT, SEED, UNITS, fairlab


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("unit", UNITS)
def test_the_committed_assignment_is_current(unit):
    files = Kit(load_unit(open_course(ROOT), unit)).assignment()
    assert stale_files(ROOT / "assignments" / unit, files) == [], "run make"


@pytest.mark.parametrize("unit", UNITS)
def test_the_assignment_does_not_depend_on_the_seed(built, unit):
    folder = built.folder / "assignments" / unit
    files = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("tests/**/*.*")}
    assert len(files) > 10
    assert stale_files(ROOT / "assignments" / unit, files) == []


def test_rounding_is_not_staleness_and_work_is_never_overwritten(tmp_path):
    name = "tests/cases/a.public.json"
    refresh_assignment(
        tmp_path, {name: b"[0.5, NaN]", "a.ipynb": b'"output_type"', "tests/b.py": b""}
    )
    assert stale_files(tmp_path, {name: b"[0.5000001, NaN]"}) == ["tests/b.py"]
    assert name in stale_files(tmp_path, {name: b"[0.501, NaN]"})
    refresh_assignment(tmp_path, {"a.ipynb": b"new"})
    assert (tmp_path / "a-worked-1.ipynb").read_bytes() == b'"output_type"'
    assert not (tmp_path / "tests/b.py").exists()


def test_the_sign_of_a_subspace_is_not_staleness():
    folder, name = ROOT / "assignments/hw3", "tests/cases/bias_subspace.public.json"
    checks = {"tests/cases/checks.py": (folder / "tests/cases/checks.py").read_bytes()}
    for factor, is_stale in ((-1, False), (2, True)):
        data = json.loads((folder / name).read_text())
        expected = data["cases"][0]["expected"]
        expected["array"] = [factor * number for number in expected["array"]]
        assert (
            name in stale_files(folder, {name: json.dumps(data).encode(), **checks})
        ) == is_stale


def test_two_builds_give_the_same_bytes(built, tmp_path):
    fairlab("build", "--out", tmp_path, cwd=built.folder)
    paths = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert len(paths) == 12
    for path in paths:
        assert (tmp_path / path).read_bytes() == (built.folder / "dist" / path).read_bytes(), path


@pytest.mark.parametrize("unit", UNITS)
def test_the_student_zip_has_all_that_is_needed_and_no_secret(built, unit):
    files = contents(built.zip(unit, "student"))
    assert {f"{unit}.ipynb", "README.md", "start.py", "shared/__init__.py"} <= files.keys()
    assert not [name for name in files if "hidden" in name or "grading" in name]
    assert not [name for name in files if name.startswith(("solutions", "autograder"))]
    assert not [name for name, content in files.items() if SEED.encode() in content]
    assert (b"torch" in files["requirements.txt"]) == (unit == "hw3")
    notebook = nbformat.read(io.StringIO(files[f"{unit}.ipynb"].decode()), 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    text = "\n".join(cell.source for cell in notebook.cells)
    for heading in (
        "Goals",
        "Prerequisites",
        "100 points",
        "hours",
        "Collaboration and AI",
        "Adult",
    ):
        assert heading in text


@pytest.mark.parametrize("unit", UNITS)
def test_the_image_gets_only_what_grading_needs(built, unit):
    files = contents(built.zip(unit, "autograder"))
    assert (b"+cpu" in files["setup.sh"]) == (unit == "hw3")
    assert not any(word in files["requirements.txt"] for word in (b"otter", b"jupyter", b"nvidia"))
    assert not [name for name, content in files.items() if SEED.encode() in content]
    with zipfile.ZipFile(built.zip(unit, "autograder")) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111


def test_hw3_has_100_points_and_the_build_prints_them(built):
    unit = load_unit(open_course(ROOT), "hw3")
    assert required_points(list(unit.items.values())) == 100
    log = (built.folder / "build.log").read_text()
    assert f"Autograder points: {required_points(unit.code_items):g}" in log
    assert all(item.title in log for item in unit.written_items)


def test_hidden_inputs_follow_the_seed(built):
    name = "tests/cases/reweigh.hidden.json"
    theirs = json.loads(contents(built.zip("lab4", "autograder"))[name])["cases"]
    ours = Kit(load_unit(open_course(ROOT), "lab4")).hidden["reweigh"].to_json()["cases"]
    assert [case["name"] for case in theirs] == [case["name"] for case in ours]
    assert all(a["args"] != b["args"] for a, b in zip(theirs, ours, strict=True))
