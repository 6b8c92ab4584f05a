"""`fairlab grade-class`, with real grading."""

import errno
import shutil
import subprocess
import time

import psutil
import pytest
from filelock import FileLock

from autograder.errors import FairlabError
from autograder.gradebook import open_record
from autograder.gradebook.totals import standings
from tests.autograder.classroom.sheets import by, command, rows, type_in
from tests.support.course import BIN, Graded, fairlab, write_upload


def wrong(built):
    return built.solution("mini").start_with("group_means", "return np.bincount(group, values)")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(built, out):
    def grade_class(uploads, *options, course=built.folder, check=True):
        arguments = ["grade-class", "mini", uploads, "--out", out, "--jobs", 1, *options]
        return fairlab(*arguments, cwd=course, check=check).stdout

    return grade_class


def test_each_score_is_that_of_single_grading_and_only_changes_are_graded_again(
    run, built, graders, out, tmp_path
):
    files = {
        "right/work/mini.ipynb": built.solution("mini"),
        "wrong.ipynb": wrong(built),
        "stub.zip": built.zip("mini", "student").read_bytes(),
        "crashing.ipynb": built.solution("mini").start_with("widest_gap", "import os; os.abort()"),
        "paper.pdf": "%PDF-1.7",
        ".DS_Store": "",
    }
    uploads = write_upload(tmp_path / "uploads", files)
    run(uploads)
    book = by("name", out)
    assert {name: row["score"] for name, row in book.items()} == {
        "right": "8", "wrong": "3", "stub": "0", "crashing": "5", "paper": "0",
    }  # fmt: skip
    assert (book["paper"]["status"], book["right"]["what_a_gap_shows"]) == ("refused", "")
    for path in uploads.glob("[a-z]*"):
        in_class, alone = Graded(out / path.stem / "results.json"), graders("mini")(path)
        assert (in_class.score, in_class.lost, in_class.shown) == (
            alone.score,
            alone.lost,
            alone.shown,
        )
    built.solution("mini").save(uploads / "wrong.ipynb")
    (uploads / "stub.zip").unlink()
    said = run(uploads)
    assert "3 were already done" in said
    assert "replaced their earlier one (1):\n  wrong: total 3 -> 8" in said
    assert [by("name", out)[name]["score"] for name in ("wrong", "stub")] == ["8", "0"]


def test_a_canvas_download_through_a_regrade(run, built, out, tmp_path):
    with_helper = built.solution("mini").start_with("widest_gap", "import helpers")
    files = {
        "leeann_101_1_mini-1.ipynb": with_helper,
        "leeann_101_2_helpers-1.py": "",
        "raybob_LATE_102_3_mini.ipynb": wrong(built),
    }
    uploads = write_upload(tmp_path / "uploads", files)
    run(uploads)
    type_in(out, {"leeann": {"what_a_gap_shows": "1.5"}})
    course = tmp_path / "course"
    shutil.copytree(built.folder, course, ignore=shutil.ignore_patterns("dist", "assignments"))
    with (course / "course.toml").open("a") as file:
        file.write("\n[units.mini.points]\ngroup_means = 4\nwidest_gap = 4\n")
        file.write("[late]\ngrace_minutes = 5\n")
    said = run(uploads, "--never-lower", course=course)
    assert "Now: Due: not set. Grace: 5 minutes" in said
    assert "The late policy has changed" in command("show", out)
    assert "raybob (102): widest_gap 3 -> 4 (+1)" in said
    assert "leeann (101): group_means 5 -> 4 (-1)\n" in said
    assert "Totals that changed (1):\n  raybob (102): total 3 -> 4" in said
    assert {key: row["total"] for key, row in by("student_id", out).items()} == {
        "101": "9.5", "102": "4",
    }  # fmt: skip


def test_an_old_folder_is_graded_again_with_its_marks(run, old_classes, out):
    shutil.move(old_classes / "export-out", out)
    run(old_classes / "export")
    assert [(row["lateness"], row["what_a_gap_shows"], row["total"]) for row in rows(out)[:4]] == [
        ("01:30:00", "1.5", "9.5"), ("01:30:00", "1", "9"), ("00:00:00", "2", "7"),
        ("00:00:00", "0.5", "8.5"),
    ]  # fmt: skip


def test_a_killed_run_leaves_no_process_and_no_zero_and_goes_on(run, built, out, tmp_path):
    slow = built.solution("mini").start_with("widest_gap", "import time; time.sleep(0.05)")
    uploads = write_upload(tmp_path / "uploads", {f"{n}.ipynb": slow for n in range(6)})
    arguments = [BIN / "fairlab", "grade-class", "mini", uploads, "--out", out, "--jobs", "1"]
    first = psutil.Popen(arguments, cwd=built.folder, stderr=subprocess.DEVNULL)
    while not list(out.glob("*/results.json")):
        assert first.poll() is None
        time.sleep(0.01)
    family = first.children(recursive=True)
    first.kill()
    first.wait()
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    with open_record(out) as record:
        totals = [standing.total for standing in standings(record)]
    assert set(totals) == {8, None}
    assert f"6 graded. {totals.count(8)} were already done" in run(uploads)
    assert {row["score"] for row in rows(out)} == {"8"}


def test_a_second_run_and_a_full_disk_are_one_clear_message(built, out, tmp_path, monkeypatch):
    uploads = write_upload(tmp_path / "uploads", {"ann_1_2_mini.ipynb": ""})
    arguments = ["grade-class", "mini", uploads, "--out", out, "--course", built.folder]
    with FileLock(out / ".grading.lock"), pytest.raises(FairlabError, match="already running"):
        command(*arguments)

    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(FairlabError, match=r"No space is left.*TMPDIR"):
        command(*arguments)
