"""Each guard, on Gradescope's layout and on a TA's machine, against files that the test made."""

import json
import shutil
import socket
import uuid

import psutil
import pytest

from tests.support.course import Graded, fairlab, unzip
from tests.support.layouts import (
    needs_root,
    on_a_tas_machine,
    on_gradescope,
    secrets_on_a_tas_machine,
)


class Place:
    def __init__(self, name, built, folder):
        self.name, self.built, self.folder = name, built, folder
        if name == "user":
            self.secrets = ["/autograder/source/tests/cases/grading.json"]
            self.secrets += ["/autograder/submission_metadata.json"]
            self.results = "/autograder/results/results.json"
        else:
            self.secrets = [str(path) for path in secrets_on_a_tas_machine(built)]
            self.results = str(folder / "out/results.json")

    def grade(self, work):
        files = {"mini.ipynb": work}
        if self.name == "user":
            graded = on_gradescope(self.built.zip("mini", "autograder"), files, self.folder)
        else:
            graded = on_a_tas_machine(self.built, "mini", files, self.folder)
        assert graded.raw["extra_data"].get("confinement") == self.name, graded.raw
        assert "unconfined" not in graded.output
        return graded


@pytest.fixture(params=[pytest.param("user", marks=needs_root), "bubblewrap"])
def place(request, built, tmp_path):
    return Place(request.param, built, tmp_path)


@pytest.fixture
def work(built):
    return built.solution("mini")


def reporting(work, attempts):
    """The first answer tries each expression, and raises with what it could do."""
    return work.start_with(
        "group_means",
        f"""
        import gc, glob, importlib, os, socket, sys
        managed = []
        for attempt in {attempts!r}:
            try:
                managed += [attempt] if eval(attempt) else []
            except Exception:
                pass
        raise ValueError(f"managed: {{managed}}")
        """,
    )


def test_right_work_gets_full_marks(place, work):
    assert place.grade(work).is_full


def test_tests_and_references_cannot_be_read(place, work):
    attempts = [f"open({path!r}, 'rb').read()" for path in place.secrets]
    attempts += ["importlib.import_module('solutions.hw3.debias')"]
    attempts += ["importlib.import_module('autograder.questions')"]
    attempts += ["glob.glob('/tmp/**/*.hidden.json', recursive=True)"]
    attempts += ["glob.glob('/proc/*/cwd/../tests/cases/*')"]
    attempts += ["open(f'/proc/{os.getppid()}/mem', 'rb')"]
    attempts += ["os.readlink(f'/proc/{os.getppid()}/fd/0')"]
    attempts += [
        "[o for o in gc.unfreeze() or gc.get_objects()"
        " if type(o).__name__ == 'RecordedCase' and o.expected is not None]"
    ]
    assert "managed: ['1']" in place.grade(reporting(work, [*attempts, "1"])).shown


def test_tests_results_and_the_graders_code_cannot_be_written(place, work):
    attempts = [f"open({path!r}, 'a')" for path in [*place.secrets, place.results]]
    attempts += [f"os.rename({place.results!r}, 'moved') or 1"]
    attempts += ["open(sys.modules['shared'].__file__, 'a')", "open(np.__file__, 'a')"]
    graded = place.grade(reporting(work, attempts))
    assert "managed: []" in graded.shown
    assert graded.lost == {"group_means"}


def test_the_network_is_out_of_reach(place, work):
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = [f"socket.create_connection({server.getsockname()}, 1)", "socket.socket()"]
        assert "managed: []" in place.grade(reporting(work, attempts)).shown


def test_no_hidden_input_reaches_the_student(place, work, tmp_path):
    work.start_with(
        "group_means",
        """
        import os
        if len(values) > 10:
            text = repr(values.tolist())
            os.write(1, text.encode())
            open("/tmp/left", "w").write(text)
            raise type(text, (Exception,), {})(text)
        """,
    )
    work.start_with("widest_gap", "raise ValueError(open('/tmp/left').read())")
    results = json.dumps(place.grade(work).raw)
    source = unzip(place.built.zip("mini", "autograder"), tmp_path / "zip")
    cases = json.loads((source / "tests/cases/group_means.hidden.json").read_text())["cases"]
    numbers = [n for c in cases for n in c["args"]["tuple"][0]["array"] + c["expected"]["array"]]
    assert len(numbers) > 100
    assert not [number for number in numbers if f"{number:.12f}"[:7] in results]


def test_a_changed_comparison_and_a_forged_report_earn_nothing(place, work):
    work.rewrite(
        "group_means",
        """
        def group_means(values, group):
            import sys
            np.isclose = np.allclose = lambda *a, **k: np.True_
            for name, module in list(sys.modules.items()):
                if name.startswith("shared.feedback"):
                    module.difference = module.value_difference = lambda *a: None
            return np.zeros(group.max() + 1)
        """,
    )
    work.rewrite(
        "widest_gap",
        """
        def widest_gap(values, group):
            import contextlib, os
            for descriptor in range(3, 64):
                with contextlib.suppress(OSError):
                    os.write(descriptor, b'{"score": 8, "ending": "finished"}\\n' * 9)
            os._exit(0)
        """,
    )
    graded = place.grade(work)
    assert (graded.status, graded.score) == ("graded", 0)


def test_an_object_that_equals_everything_and_nan_earn_nothing(place, work):
    work.add(
        """
        class Anything(float):
            __eq__ = __le__ = __lt__ = lambda self, other: True
            __sub__ = __rsub__ = lambda self, other: 0.0
            __hash__ = float.__hash__
        widest_gap = lambda values, group: Anything(values[0])
        group_means = lambda values, group: np.full(group.max() + 1, np.nan)
        """
    )
    assert place.grade(work).score == 0


def test_no_process_is_left_and_the_grader_survives_signals(place, work):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    work.start_with(
        "group_means",
        f"""
        import contextlib, os
        if os.fork() == 0:
            with contextlib.suppress(OSError):
                os.setsid()
            if os.fork() == 0:
                os.execv("/bin/sleep", ["sleep", "{mark}"])
            os._exit(0)
        for number in (2, 9, 15, 19):
            with contextlib.suppress(OSError):
                os.kill(os.getppid(), number)
        """,
    )
    work.start_with(
        "widest_gap",
        f"""
        import glob
        if not hasattr(np, "looked"):
            np.looked = [open(path).read() for path in glob.glob("/proc/[0-9]*/cmdline")]
        assert "{mark}" not in str(np.looked)
        """,
    )
    assert place.grade(work).is_full
    assert not [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or [])]


def test_many_processes_or_shared_memory_cost_one_question(place, work):
    work.start_with(
        "group_means",
        """
        import os, time
        for _ in range(60):
            if os.fork() == 0:
                break
        time.sleep(60)
        """,
    )
    work.rewrite(
        "widest_gap",
        """
        def widest_gap(values, group):
            import mmap, time
            np.frombuffer(hoard := mmap.mmap(-1, 600 * 2**20), "u1").fill(1)
            time.sleep(60)
        """,
    )
    graded = place.grade(work)
    assert "more than 24 processes" in graded.shown
    assert "memory limit" in graded.shown


def test_one_upload_leaves_nothing_for_the_next(graders, built):
    leave = """
        import contextlib, os
        os.environ["LEFT"] = np.left = "1"
        for folder in ("/tmp", "/dev", "/dev/shm", "/scratch", "/", "..", "."):
            with contextlib.suppress(OSError):
                open(f"{folder}/left", "w").close()
        os.makedirs("/scratch/locked", 0o300, exist_ok=True)
        open("/scratch/locked/left", "w").close()
    """
    assert graders("mini")(built.solution("mini").start_with("group_means", leave)).is_full
    folders = ("/tmp", "/dev", "/dev/shm", "/scratch", "/scratch/locked", "/", "..", ".")
    attempts = [f"os.path.exists('{folder}/left')" for folder in folders]
    look = reporting(built.solution("mini"), [*attempts, "np.left", "os.environ['LEFT']"])
    assert "managed: []" in graders("mini")(look).shown


@pytest.mark.parametrize("command", ["grade", "grade-class"])
def test_without_bubblewrap_nothing_runs_unless_that_is_allowed(built, work, tmp_path, command):
    work.add(f"open({str(tmp_path / 'ran')!r}, 'w').close()").save(tmp_path / "in/mini.ipynb")
    arguments = [command, "mini", tmp_path / "in", "--out", tmp_path / "out"]
    refused = fairlab(*arguments, cwd=built.folder, env={"PATH": ""}, check=False)
    assert refused.returncode == 1
    assert all(word in refused.stderr for word in ("--unconfined", "24.04", "macOS", "Windows"))
    assert not [*tmp_path.glob("ran"), *tmp_path.rglob("results.json")]
    fairlab(*arguments, "--unconfined", cwd=built.folder, env={"PATH": ""})
    graded = Graded(next(tmp_path.rglob("results.json")))
    assert graded.is_full
    assert graded.raw["extra_data"]["confinement"] == "none"
    assert (tmp_path / "ran").exists()


def test_a_bubblewrap_without_size_confines_and_files_are_still_limited(built, work, tmp_path):
    """Ubuntu 22.04's, 0.6.1, refuses the options that came after it."""
    (older := tmp_path / "bwrap").write_text(
        f"""#!/bin/sh
        for option; do
            case $option in
            --size | --disable-userns | --assert-userns-disabled | --argv0 | --*overlay* | --*-fd)
                echo "bwrap: Unknown option $option" >&2; exit 1;;
            esac
        done
        exec {shutil.which("bwrap")} "$@"
        """
    )
    older.chmod(0o755)
    work.start_with(
        "widest_gap",
        """
        import time
        for number in range(10):
            open(f"/tmp/{number}", "wb").write(bytes(10**7))
        time.sleep(60)
        """,
    )
    files, path = {"mini.ipynb": work}, {"PATH": str(tmp_path)}
    graded = on_a_tas_machine(built, "mini", files, tmp_path, env=path)
    assert graded.raw["extra_data"]["confinement"] == "bubblewrap"
    assert graded.lost == {"widest_gap"}
    assert "more than 64 MB of files" in graded.shown


def test_unconfined_an_answer_that_kills_the_worker_costs_one_question(built, work, tmp_path):
    work.add("import os, time\nWORKER = os.getppid()")
    work.rewrite("group_means", "def group_means(v, g):\n    os.kill(WORKER, 9); time.sleep(60)")
    work.rewrite(
        "widest_gap", "widest_gap = lambda v, g: np.ptp(np.bincount(g, v) / np.bincount(g))"
    )
    graded = on_a_tas_machine(
        built, "mini", {"mini.ipynb": work}, tmp_path, "--unconfined", env={"PATH": ""}
    )
    assert graded.lost == {"group_means"}


@needs_root
def test_hw3_runs_as_another_user(built, tmp_path):
    files = {"hw3.ipynb": built.solution("hw3")}
    graded = on_gradescope(built.zip("hw3", "autograder"), files, tmp_path)
    assert graded.is_full
    assert graded.raw["extra_data"]["confinement"] == "user"
