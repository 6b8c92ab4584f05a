"""A fault of ours or of the machine is a grader_error at whichever step it comes, never a zero."""

import errno
import os
import shutil
import signal
import subprocess
from dataclasses import replace

import psutil
import pytest

from autograder.runner.batch import grade_uploads
from autograder.runner.result import Status
from tests.support.course import BIN, ROOT, Graded, write_upload
from tests.support.layouts import needs_root

STEPS = [
    "autograder.runner.intake.Fork",
    "autograder.runner.choose.Upload",
    "autograder.runner.choose.Program",
    "autograder.runner.intake.read_writing",
    "autograder.runner.sandbox.tempfile.TemporaryFile",
    "autograder.runner.sandbox.pickle.dump",
    "autograder.runner.sandbox.is_readable",
    "shared.execution.examine._judged",
    "autograder.runner.grade.public_message",
    "autograder.runner.scoring.diagnose",
]


@pytest.fixture
def grade(graders):
    return graders("mini")


@pytest.fixture
def work(built):
    return built.solution("mini")


def assert_ours(graded, cause):
    assert graded.status == "grader_error"
    assert "not your fault" in graded.output
    assert cause in graded.result.error


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(errno.ENOSPC, "No space left on device"), " left "), (KeyError("a bug"), "a bug")],
)
def test_a_step_that_fails(grade, work, tmp_path, monkeypatch, step, error, cause):
    def fail(*args, **kwargs):
        raise error

    upload = work.save(tmp_path / "mini.ipynb")
    with monkeypatch.context() as patch:
        patch.setattr(step, fail)
        assert_ours(grade(upload), cause)
    assert grade(upload).is_full


def test_the_reader_of_the_upload_is_killed(grade, work, monkeypatch):
    monkeypatch.setattr(
        "autograder.runner.choose.Upload", lambda _: os.kill(os.getpid(), signal.SIGKILL)
    )
    assert_ours(grade(work), "was killed")


def test_the_upload_is_missing(grade, tmp_path):
    assert_ours(grade(tmp_path / "gone"), "could not be read")


def test_a_session_cannot_start(grade, work, monkeypatch):
    monkeypatch.setattr(grade.grading, "checks_source", "raise ImportError('no library')")
    assert_ours(grade(work), "no library")


def killing_during_a_job(grade, monkeypatch, which):
    """Kills one of the sandbox's own processes, once, while the first answer sleeps."""
    launch, killed = grade.sandbox.launch, []

    class Watching:
        def __init__(self, job, limits):
            self.launched = launch(job, limits)

        def __enter__(self):
            self.session = self.launched.__enter__()
            self.stop, self.processes = self.session.stop, self.session.processes
            return self

        def __exit__(self, *error):
            return self.launched.__exit__(*error)

        def next_line(self, seconds):
            line = self.session.next_line(seconds)
            if line and b"trial" in line and not killed:
                family = psutil.Process(grade.sandbox._process.pid).children(recursive=True)
                killed.append(family[which].kill())
            return line

    monkeypatch.setattr(grade.sandbox, "launch", Watching)
    return killed


def test_a_killed_worker_is_our_fault(grade, work, monkeypatch):
    work.start_with("group_means", "import time; time.sleep(0.02)")
    killing_during_a_job(grade, monkeypatch, 0)
    assert_ours(grade(work), "worker was killed")
    assert grade(work).is_full


def test_a_session_that_is_killed_once_costs_nothing(grade, work, monkeypatch):
    work.start_with("group_means", "import time; time.sleep(0.02)")
    killed = killing_during_a_job(grade, monkeypatch, -1)
    graded = grade(work)
    assert killed
    assert graded.is_full
    assert graded.result.questions["group_means"].public_passed


@needs_root
def test_a_temporary_folder_that_is_too_small_gets_one_message(built, work, tmp_path):
    (tmp_path / "small").mkdir()
    command = [shutil.which("bwrap"), "--dev-bind", "/", "/", "--size", "400000"]
    command += ["--tmpfs", tmp_path / "small", "--setenv", "TMPDIR", tmp_path / "small"]
    command += [BIN / "fairlab", "grade", "mini", work.save(tmp_path / "mini.ipynb")]
    command += ["--out", tmp_path / "out"]
    done = subprocess.run(command, cwd=built.folder, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "TMPDIR" in done.stderr
    results = tmp_path / "out/results.json"
    assert not results.exists() or Graded(results).status == "grader_error"


def test_a_class_is_graded_again_only_where_it_failed_or_a_test_changed(grade, work, tmp_path):
    uploads = {name: write_upload(tmp_path / name, {"mini.ipynb": work}) for name in "abc"}
    first = dict(grade_uploads(uploads, grade.grading, [ROOT], jobs=1))
    assert {result.score for result in first.values()} == {grade.grading.maximum}
    # A result that was kept shows by its marker.
    marked = {name: replace(q, code="kept") for name, q in first["b"].questions.items()}
    marked["widest_gap"] = replace(marked["widest_gap"], tests="older", earned=0)
    previous = first | {
        "a": replace(first["a"], status=Status.GRADER_ERROR),
        "b": replace(first["b"], questions=marked),
    }
    again = dict(grade_uploads(uploads, grade.grading, [ROOT], previous=previous, jobs=1))
    assert again.keys() == {"a", "b"}
    assert again["a"] == first["a"]
    assert again["b"].questions["group_means"].code == "kept"
    assert again["b"].questions["widest_gap"] == first["b"].questions["widest_gap"]
