"""The hand-in check runs a notebook as the grader does, in new processes and without fork."""

import os
from pathlib import Path

import pytest

from shared.execution.check import check_submission
from shared.execution.own_files import files_beside
from shared.feedback.suite import Suite
from tests.autograder.runner.awkward import Way, times
from tests.support.course import unzip, write_upload


@pytest.fixture
def check_of(built, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "fork")
    folder = unzip(built.zip("mini", "student"), tmp_path)

    def checked(cells, files=()):
        write_upload(folder, {"mini.ipynb": Way(cells).notebook(built), **dict(files)})
        return check_submission(Suite(folder), folder / "mini.ipynb")

    return checked


def test_scratch_work_costs_nothing_and_the_files_that_were_used_are_named(check_of, tmp_path):
    cells = ["import os; os.remove('notes.txt'); os._exit(1)", "from tools import K", times("K")]
    files = {"tools.py": "K = int(open('k' + '.txt').read())", "k.txt": "1", "notes.txt": ""}
    checked = check_of(cells, files)
    assert all(answer.passed for answer in checked.answers.values())
    assert (checked.files, checked.warnings) == ([Path("k.txt"), Path("tools.py")], [])
    assert (tmp_path / "notes.txt").exists()


def test_an_import_that_the_grader_lacks_fails_here_too(check_of):
    checked = check_of(["import pytest", times("bool(pytest)")])
    assert not checked.answers["group_means"].passed
    assert "No module named 'pytest'" in checked.answers["group_means"].report
    assert "import of pytest" in checked.warnings[0]


def test_an_untouched_stub_is_told_from_code_below_its_raise(check_of):
    stub = "def group_means(v, g):\n    raise NotImplementedError"
    assert check_of([stub]).answers["group_means"].unanswered
    assert not check_of([f"{stub}\n    return v"]).answers["group_means"].unanswered


@pytest.mark.parametrize(
    ("cell", "passes"),
    [
        ("K = int(open('{folder}/k.txt').read())", False),
        ("FOLDER = '{folder}/'\nK = np.loadtxt(FOLDER + 'k.txt')", False),
        ("%run {folder}/tools.py", False),
        ("import sys; sys.path.insert(0, '{folder}')\nfrom tools import K", True),
        ("open('{folder}/k.txt')\nopen('/dev/null')\nK = 1", True),
    ],
)
def test_a_whole_path_fails_as_it_will_in_the_grader(check_of, tmp_path, cell, passes):
    files = {"k.txt": "1", "tools.py": "K = 1"}
    checked = check_of([cell.format(folder=tmp_path), times("K")], files)
    assert checked.answers["group_means"].passed == passes
    assert ["is on your computer only" in text for text in checked.warnings] == [True] * (
        not passes
    )


def test_a_file_that_is_read_out_of_pythons_sight_goes_along(check_of):
    cells = ["import subprocess\nK = int(subprocess.check_output(['cat', 'k.txt']))", times("K")]
    assert check_of(cells, {"k.txt": "1"}).files == [Path("k.txt")]


def test_a_mounted_drive_is_not_walked(tmp_path):
    files = {f"drive/MyDrive/{number}.txt": "" for number in range(20)}
    write_upload(tmp_path, files | {"mine/deep/k.txt": "1", "tools.py": "", "mini.ipynb": ""})
    code = "from google.colab import drive\ndrive.mount('/content/drive')\nglob('mine/*/*')"
    assert files_beside(tmp_path / "mini.ipynb", code) == {"mine/deep/k.txt": 1, "tools.py": 0}
