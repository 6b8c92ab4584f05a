"""The hand-in check runs a notebook as the grader does, in new processes and without fork."""

import os
from pathlib import Path

import pytest

from shared.execution.rehearsal import rehearse
from shared.feedback.suite import Suite
from tests.autograder.runner.awkward import Way, times
from tests.support.course import unzip, write_upload


@pytest.fixture
def rehearsal_of(built, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "fork")
    folder = unzip(built.zip("mini", "student"), tmp_path)

    def rehearsal(cells, files=()):
        write_upload(folder, {"mini.ipynb": Way(cells).notebook(built), **dict(files)})
        return rehearse(Suite(folder), folder / "mini.ipynb")

    return rehearsal


def test_scratch_work_costs_nothing_and_the_files_that_were_used_are_named(rehearsal_of, tmp_path):
    cells = ["import os; os.remove('notes.txt'); os._exit(1)", "from tools import K", times("K")]
    files = {"tools.py": "K = int(open('k' + '.txt').read())", "k.txt": "1", "notes.txt": ""}
    rehearsal = rehearsal_of(cells, files)
    assert all(answer.passed for answer in rehearsal.answers.values())
    assert (rehearsal.files, rehearsal.warnings) == ([Path("k.txt"), Path("tools.py")], [])
    assert (tmp_path / "notes.txt").exists()


def test_an_import_that_the_grader_lacks_fails_here_too(rehearsal_of):
    rehearsal = rehearsal_of(["import pytest", times("bool(pytest)")])
    assert not rehearsal.answers["group_means"].passed
    assert "the grader has no module named 'pytest'" in rehearsal.answers["group_means"].report
    assert "import of pytest" in rehearsal.warnings[0]


def test_an_untouched_stub_is_told_from_code_below_its_raise(rehearsal_of):
    stub = "def group_means(v, g):\n    raise NotImplementedError"
    assert rehearsal_of([stub]).answers["group_means"].unanswered
    assert not rehearsal_of([f"{stub}\n    return v"]).answers["group_means"].unanswered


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
def test_a_whole_path_fails_as_it_will_in_the_grader(rehearsal_of, tmp_path, cell, passes):
    files = {"k.txt": "1", "tools.py": "K = 1"}
    rehearsal = rehearsal_of([cell.format(folder=tmp_path), times("K")], files)
    assert rehearsal.answers["group_means"].passed == passes
    assert ["is on your computer only" in text for text in rehearsal.warnings] == [True] * (
        not passes
    )


def test_a_file_that_is_read_out_of_pythons_sight_goes_along(rehearsal_of):
    cells = ["import subprocess\nK = int(subprocess.check_output(['cat', 'k.txt']))", times("K")]
    assert rehearsal_of(cells, {"k.txt": "1"}).files == [Path("k.txt")]
