"""`fairlab grade-class`, with real grading."""

import errno
import shutil
import subprocess
import time

import psutil
import pytest
from filelock import FileLock

from autograder.errors import FairlabError
from tests.support.class_folder import by, command, rows, type_in
from tests.support.course import BIN, ROOT, Graded, write_upload


def wrong(built):
    return built.solution("mini").start_with("group_means", "return np.bincount(group, values)")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(built, out):
    def grade_class(uploads, *options, course=built.folder):
        return command("grade-class", "mini", uploads, "--out", out, "--course", course, *options)

    return grade_class


def test_each_score_is_that_of_single_grading_and_only_changes_are_graded_again(
    run, built, graders, out, tmp_path
):
    files = {
        "right/work/mini.ipynb": built.solution("mini"),
        "wrong.ipynb": wrong(built),
        "stub.zip": built.zip("mini", "student").read_bytes(),
        "paper.pdf": "%PDF-1.7",
        ".DS_Store": "",
    }
    uploads = write_upload(tmp_path / "uploads", files)
    run(uploads)
    totals = {"right": "8", "wrong": "3", "stub": "0", "paper": "0"}
    assert {name: row["total"] for name, row in by("name", out).items()} == totals
    for path in uploads.glob("[a-z]*"):
        in_class, alone = Graded(out / path.stem / "results.json"), graders("mini")(path)
        assert (in_class.score, in_class.shown) == (alone.score, alone.shown)
    shutil.rmtree(uploads)
    write_upload(uploads, {"wrong.ipynb": built.solution("mini"), "right.pdf": "%PDF-1.7"})
    assert "4 were already done" in run(uploads)
    assert {name: row["total"] for name, row in by("name", out).items()} == totals | {"wrong": "8"}
    assert [Graded(out / name / "results.json").score for name in ("right", "wrong")] == [8, 8]


def test_a_changed_course_reaches_work_that_is_not_in_the_download(run, built, out, tmp_path):
    files = {
        "leeann_101_1_mini.ipynb": built.solution("mini"),
        "raybob_102_2_a.ipynb": wrong(built),
    }
    uploads = write_upload(tmp_path / "uploads", files)
    run(uploads)
    type_in(out, {"leeann": {"what_a_gap_shows": "1.5"}})
    with pytest.raises(FairlabError, match="fairlab gradebook"):
        run(uploads)
    command("gradebook", out)
    (uploads / "raybob_102_2_a.ipynb").unlink()
    course = tmp_path / "course"
    shutil.copytree(built.folder, course, ignore=shutil.ignore_patterns("dist", "assignments"))
    settings = (course / "course.toml").read_text().replace("a-secret", "another")
    points = "\n[units.mini.points]\ngroup_means = 6\nwidest_gap = 2\n"
    (course / "course.toml").write_text(f'roster = "roster.csv"\n{settings}{points}')
    (course / "roster.csv").write_text("name,section\nAnn Lee,A\nBob Ray,B\nCy Tan,B\n")
    with pytest.raises(FairlabError, match="--change-course"):
        run(uploads, course=course)
    for options, bobs in [(["--change-course"], "2"), (["--never-lower"], "3")]:
        run(uploads, *options, course=course)
        totals = {"Ann Lee": "9.5", "Bob Ray": bobs, "Cy Tan": "0"}
        assert {name: row["total"] for name, row in by("name", out).items()} == totals
    assert Graded(out / "raybob_102/results.json").score == 2


def test_another_units_download_stops_the_run(run, built, out, tmp_path):
    notebook = ROOT / "assignments/lab4/lab4.ipynb"
    files = {"ann.ipynb": notebook.read_bytes(), "bob.pdf": "%PDF-1.7"}
    with pytest.raises(FairlabError, match="no work for mini"):
        run(write_upload(tmp_path / "uploads", files))
    assert not out.exists()


def test_a_killed_run_leaves_no_process_and_no_zero_and_goes_on(run, built, out, tmp_path):
    slow = built.solution("mini").start_with("widest_gap", "import time; time.sleep(0.05)")
    uploads = write_upload(tmp_path / "uploads", {f"{n}.ipynb": slow for n in range(4)})
    arguments = [BIN / "fairlab", "grade-class", "mini", uploads, "--out", out, "--jobs", "1"]
    first = psutil.Popen(arguments, cwd=built.folder, stderr=subprocess.DEVNULL)
    while not list(out.glob("*/results.json")):
        assert first.poll() is None
        time.sleep(0.01)
    family = first.children(recursive=True)
    first.kill()
    first.wait()
    _, alive = psutil.wait_procs(family, timeout=60)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    command("gradebook", out)
    totals = [row["total"] for row in rows(out)]
    assert set(totals) <= {"8", ""}
    assert f"{totals.count('8')} were already done" in run(uploads)
    assert {row["total"] for row in rows(out)} == {"8"}


def test_a_second_run_and_a_full_disk_are_one_clear_message(run, out, tmp_path, monkeypatch):
    uploads = write_upload(tmp_path / "uploads", {"ann.ipynb": ""})
    with FileLock(out / ".grading.lock"), pytest.raises(FairlabError, match="already running"):
        run(uploads)

    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(FairlabError, match="No space is left"):
        run(uploads)
