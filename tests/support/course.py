"""A course with the bundled units and the starter unit, and graders for its zips."""

import json
import subprocess
import sys
import tempfile
import zipfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from filelock import FileLock

from autograder.build.value_cells import SOLUTION_ID
from autograder.course import open_course
from autograder.runner.grade import grade
from autograder.runner.grading import Grading
from autograder.runner.results_file import to_gradescope
from autograder.runner.sandbox import Sandbox
from tests.support.notebooks import Notebook
from tests.support.values import stating, truth_of

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
UNITS = open_course(ROOT).units
SEED = "a-secret-seed-for-the-tests"
# Short limits on the questions that tests make endless.
SETTINGS = f"""
format = 1
name = "Test course"
seed = "{SEED}"
[units.hw3.question_limits]
neutralize = {{ seconds = 3 }}
hard_debias = {{ seconds = 3 }}
"""


def fairlab(*arguments, cwd, check=True, program=BIN / "fairlab", **options):
    done = subprocess.run(
        [program, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def starter_course(folder, settings=""):
    folder.mkdir(exist_ok=True)
    (folder / "course.toml").write_text(SETTINGS)
    fairlab("new", "mini", cwd=folder)
    (folder / "course.toml").write_text(f"{SETTINGS}{settings}\n[units.mini.limits]\nseconds = 3")
    return folder


def unzip(path, folder):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return folder


@dataclass(frozen=True)
class Built:
    """A course's zips. Each unit is built when it is first asked for, once for all processes."""

    folder: Path

    def dist(self, unit):
        folder = self.folder / "dist" / unit
        with FileLock(f"{self.folder}.{unit}.lock"):
            if not folder.exists():
                log = fairlab("build", unit, cwd=self.folder).stdout
                (self.folder / f"{unit}.log").write_text(log)
        return folder

    def log(self, unit):
        self.dist(unit)
        return (self.folder / f"{unit}.log").read_text()

    def zip(self, unit, kind):
        return self.dist(unit) / f"{unit}-{kind}.zip"

    def solution(self, unit):
        """The solution with its findings typed in, so that they do not rest on its functions."""
        notebook = self.solution_as_built(unit)
        if any(cell["id"].startswith("answer-findings-") for cell in notebook.cells):
            findings, _ = truth_of(self.zip(unit, "autograder"), SOLUTION_ID, unit)
            stating(notebook, "findings", f"findings = {findings!r}")
        return notebook

    def solution_as_built(self, unit):
        return Notebook((self.dist(unit) / f"{unit}-solution.ipynb").read_bytes())

    def stub(self, unit):
        with zipfile.ZipFile(self.zip(unit, "student")) as archive:
            return Notebook(archive.read(f"{unit}.ipynb"))

    @contextmanager
    def graders(self, folder):
        with ExitStack() as stack:

            @cache
            def grader_of(unit):
                grading = Grading(unzip(self.zip(unit, "autograder"), folder / unit))
                sandbox = Sandbox(grading, [ROOT, self.folder, folder])
                return Grader(grading, stack.enter_context(sandbox))

            yield grader_of


@dataclass
class Grader:
    grading: Grading
    sandbox: Sandbox
    options: dict = field(default_factory=dict)  # of `grade`, for every upload

    def __call__(self, upload, **options):
        """`upload` is a path, a notebook, or files by name."""
        if isinstance(upload, Path):
            result = grade(upload, self.grading, self.sandbox, **self.options | options)
            return Graded(to_gradescope(result), result)
        files = {f"{self.grading.unit}.ipynb": upload} if isinstance(upload, Notebook) else upload
        with tempfile.TemporaryDirectory() as folder:
            return self(write_upload(Path(folder), files), **options)


def write_upload(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(
            content.encode() if isinstance(content, str) else bytes(content)
        )
    return folder


class Graded:
    """results.json, which must be in Gradescope's format."""

    def __init__(self, results, result=None):
        self.result = result
        self.raw = json.loads(results.read_bytes()) if isinstance(results, Path) else results
        self.score, self.output = self.raw["score"], self.raw["output"]
        self.status = self.raw["extra_data"]["status"]
        tests = self.raw["tests"]
        self.scored = {test["extra_data"]["question"]: test for test in tests if "score" in test}
        assert abs(self.score - sum(test["score"] for test in self.scored.values())) < 1e-6
        assert len(json.dumps(self.raw, allow_nan=False)) < 500_000
        self.lost = {name for name, test in self.scored.items() if test["status"] != "passed"}
        shown = [test["output"] for test in tests if test["visibility"] == "visible"]
        self.shown = "\n".join([self.output, *shown])

    @property
    def is_full(self):
        assert self.status == "graded", self.raw
        maximum = sum(test["max_score"] for test in self.scored.values())
        assert not self.lost, self.shown
        return self.score == maximum > 0
