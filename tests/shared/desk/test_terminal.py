"""The hand-in checks from a terminal, and otter's own check on the public test files."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from shared.notebook.handout import Handout
from tests.support.course import BIN, unzip
from tests.support.desk import PNG, PNG_TEXT, add_below, read, replace_in, texts


@pytest.fixture
def folder(built, tmp_path):
    return unzip(built.zip("mini", "student"), tmp_path)


def check(folder, *arguments):
    command = [sys.executable, "-m", "shared.desk", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert not done.stderr
    return done.returncode, done.stdout


def test_the_stub_lists_all_that_is_unanswered(folder):
    code, text = check(folder)
    assert code == 1
    assert "Unanswered: group_means, widest_gap" in text
    assert "Unanswered: Written 1. What does the gap show?" in text


def test_own_modules_go_into_the_zip(built, graders, folder):
    work = built.solution("mini").rewrite("widest_gap", "from mine import widest_gap")
    work.save(folder / "renamed.ipynb")
    (folder / "mine.py").write_text(
        "import numpy as np\n"
        "def widest_gap(v, g): return np.ptp(np.bincount(g, v) / np.bincount(g))"
    )
    (folder / "diary.py").write_text("")
    assert check(folder, "renamed.ipynb")[0] == 0
    assert zipfile.ZipFile(folder / "mini-upload.zip").namelist() == ["mini.ipynb", "mine.py"]
    assert graders("mini")(folder / "mini-upload.zip").is_full


def test_changes_to_the_library_are_warned_of_and_other_line_ends_are_not(built, folder):
    built.solution("mini").save(folder / "mini.ipynb")
    (folder / "shared/mine.py").write_text("K = 1")
    (own := folder / "shared/__init__.py").write_bytes(own.read_bytes().replace(b"\n", b"\r\n"))
    code, text = check(folder)
    assert code == 1 and "WARNING: You have changed or added shared/mine.py. The grader" in text


def test_a_crash_and_a_missing_library_are_each_reported(built, folder):
    work = built.solution("mini").start_with("group_means", "import os; os._exit(3)")
    work.rewrite("widest_gap", "import rich\ndef widest_gap(v, g): return rich")
    work.save(folder / "mini.ipynb")
    _, text = check(folder)
    assert "Failed: the check that it returns" in text
    assert "It exited the Python process" in text
    assert re.search("WARNING: .* rich", text)


def test_a_damaged_file_writes_no_zip(folder):
    (folder / "mini.ipynb").write_text('{"cells": [')
    assert "cut short or damaged" in check(folder)[1]
    assert not (folder / "mini-upload.zip").exists()


@pytest.mark.parametrize("newer", ["mini.ipynb", "draft.ipynb"])
def test_two_worked_copies_that_differ_are_asked_about(built, folder, newer):
    built.solution("mini").save(folder / "mini.ipynb")
    built.solution("mini").start_with("widest_gap", "return 0").save(folder / "draft.ipynb")
    os.utime(folder / newer, (2e9, 2e9))
    code, text = check(folder)
    assert code == 1 and "mini.ipynb" in text and "draft.ipynb" in text
    assert not (folder / "mini-upload.zip").exists()


def test_a_blank_copy_and_an_equal_one_raise_no_question(built, folder):
    for name in ("mine.ipynb", "mine-Copy1.ipynb"):
        built.solution("mini").add("# my work").save(folder / name)
    assert check(folder)[0] == 0
    assert b"# my work" in zipfile.ZipFile(folder / "mini-upload.zip").read("mini.ipynb")


def test_an_answer_without_its_cell_is_pointed_to_with_the_tag_that_mends_it(built, folder):
    notebook = built.stub("mini")
    cell = notebook.cell("_Type it here._")
    cell.update(source="It shows who is paid less.", id="mine")
    notebook.save(folder / "mini.ipynb")
    text = " ".join(check(folder)[1].split())
    assert f"cell {notebook.number(cell)} " in text
    cell["source"] += re.search(r"<!--.*-->", text)[0]
    assert [*texts(read(notebook, Handout.load(folder))).values()] == ["It shows who is paid less."]


def test_provided_pictures_are_left_out_and_the_students_own_stay(built, folder):
    def drawn(picture):
        return [{"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}]

    links = "![](figures/a%20b.png) ![](../elsewhere.png) ![](gone.png)"
    work = replace_in(built.stub("mini"), "_Type it here._", links)
    add_below(work, links, "plt.plot([1])", "code", outputs=drawn(PNG_TEXT))
    shown = [{**drawn("")[0], "data": {"text/markdown": "![](sketch.png)"}}]
    add_below(work, "plt.plot([1])", "%%markdown\n![](sketch.png)", "code", outputs=shown)
    work.cell("plt.bar(")["outputs"] = drawn("A" * 2_000_000)
    work.data["metadata"]["widgets"] = {"state": "A" * 2_000_000}
    work.save(folder / "inner/mini.ipynb")
    (folder / "inner/figures").mkdir()
    (folder / "inner/figures/a b.png").write_bytes(PNG + b"1")
    (folder / "inner/sketch.png").write_bytes(PNG + b"3")
    (folder / "elsewhere.png").write_bytes(PNG + b"2")
    assert "gone.png" in check(folder, "inner/mini.ipynb")[1]
    with zipfile.ZipFile(folder / "inner/mini-upload.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert (
        len(files["mini.ipynb"]) < 50_000
        and "widgets" not in json.loads(files["mini.ipynb"])["metadata"]
    )
    (answer,) = read(files["mini.ipynb"], Handout.load(folder), files).answers.values()
    parts = [each for part in answer.parts for each in part.with_outputs()]
    ends = [picture.content.removeprefix(PNG) for part in parts for picture in part.pictures]
    assert ends == [b"1", b"2", b"", b"3"]


def test_otter_check_reads_the_public_tests(built, folder):
    built.solution("mini").start_with("widest_gap", "return np.ptp(values)").save(
        folder / "a.ipynb"
    )
    done = subprocess.run([BIN / "otter", "check", "a.ipynb"], cwd=folder, capture_output=True)
    assert b"group_means results: All test cases passed" in done.stdout
    assert b"You seem to compare single values" in done.stdout
