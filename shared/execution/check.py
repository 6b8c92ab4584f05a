"""The hand-in check: run a saved notebook's public checks as the grader will.

Each session is a new Python process, so this also works on Windows, which has no fork.
"""

import json
import math
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

from shared.execution.differences import lacking_a_package
from shared.execution.examine import Examination
from shared.execution.job import Job, Setting
from shared.execution.limits import MB, Budget, ExitReason, Limits
from shared.execution.local_paths import only_here
from shared.execution.own_files import OwnFiles, choose_files, files_beside, past_the_limit
from shared.execution.packages import image_packages, library_folders
from shared.execution.pinned import differing, pinned_folder
from shared.execution.processes import family_of
from shared.execution.program import Program
from shared.execution.read_values import checked_value, read_values
from shared.execution.reports import public_message, unreadable_definition
from shared.execution.runs import Runner, Session
from shared.feedback.datasets import code_for
from shared.feedback.suite import Suite
from shared.notebook.cells import notebook_cells
from shared.notebook.handout import Handout

USUAL_LIMITS = {"seconds": 30, "memory_mb": 350}  # for a zip that does not state its own
BUDGET_SECONDS = 3600
STAGES = 3  # the libraries, the functions and the values
_ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


@dataclass(frozen=True)
class CheckedAnswer:
    passed: bool
    unanswered: bool  # the stub is untouched
    report: str


@dataclass(frozen=True)
class SubmissionCheck:
    answers: dict[str, CheckedAnswer]
    warnings: list[str]  # what the grader will do otherwise than the student's kernel
    files: list[Path]  # the student's own that it imports or reads, from the notebook's folder


def check_submission(
    suite: Suite, notebook: Path, stage_done: Callable[[], object] = lambda: None
) -> SubmissionCheck:
    """Return what the grader will find in `notebook`. Raise Unreadable, OSError or GraderFault.

    `stage_done` is called STAGES times on the way, for a progress bar.
    """
    cells = notebook_cells(notebook.read_bytes())
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    names, left_out = choose_files(files_beside(notebook, code), code)
    files = OwnFiles({name: (notebook.parent / name).read_bytes() for name in names})
    program = Program(cells, suite, Handout.load(suite.folder), files.contents)
    manifest = suite.read("unit.json")
    stated, pins = manifest.get("limits", {}), manifest.get("packages", {})
    limits = {name: Limits(**stated.get(name, USUAL_LIMITS)) for name in suite.questions}
    launcher = _Launcher(suite, pinned := pinned_folder(pins))
    stage_done()
    setting = Setting(program.sources, suite.answers, suite.checks_source, files, suite.unit)
    runner = Runner(setting, launcher.launch, Budget(BUDGET_SECONDS))
    exam = Examination(program, suite, limits, runner)
    functions = [name for name in suite.questions if name not in suite.values]
    answers = {name: _checked(exam, name) for name in exam.public(functions)}
    stage_done()
    for name, value in read_values(exam, list(suite.values)).items():
        own_code = code_for(suite.bank, suite.unit, value.student_id)
        answers[name] = CheckedAnswer(*astuple(checked_value(exam, name, value, own_code)))
    stage_done()

    # A file may be opened on hidden cases only, or out of our sight, so a named one goes along too.
    texts = [statement.text for name in answers for statement in program.code_of(name)]
    used = launcher.opened | program.modules.keys()
    used |= {name for name in names if any(Path(name).name in text for text in texts)}
    warnings = [*map(past_the_limit, left_out), *dict.fromkeys(_warnings(exam))]
    if not all(answer.passed or answer.unanswered for answer in answers.values()):
        warnings += map(only_here, sorted(filter(os.path.isabs, launcher.opened))[:3])
    others = differing(pins, pinned).items()
    if told := [f"{name} {found or 'is missing'} (pinned: {pins[name]})" for name, found in others]:
        warnings.append(
            "The grader's versions could not be installed, so this check may not agree with it. "
            f"Here: {', '.join(told)}."
        )
    return SubmissionCheck(answers, warnings, [*map(Path, sorted(used & set(names)))])


def _checked(exam: Examination, name: str) -> CheckedAnswer:
    attempt = exam.on_public[name]
    is_damaged = bool(unreadable_definition(exam, name) or exam.program.text_cell(name))
    is_stub = attempt.verdict is not None and not exam.is_written(name) and not is_damaged
    return CheckedAnswer(attempt.passed, is_stub, public_message(exam, name))


def _warnings(exam: Examination) -> Iterator[str]:
    """Yield what went wrong in the statements that an answer names. Scratch work is free."""
    lacking = lacking_a_package(exam.trace)
    for name, attempt in exam.on_public.items():
        for statement in exam.program.code_of(name):
            result = exam.trace.get(statement)
            if statement in lacking and statement.imports and not statement.is_provided:
                module = min(statement.imports).partition(".")[0]
                yield f"Your code needs an import of {module}, which the grader does not have."
            elif result and result.exit_reason and not attempt.passed:
                yield result.error[0].upper() + result.error[1:]


class _Launcher:
    def __init__(self, suite: Suite, pinned: Path | None) -> None:
        self.opened: set[str] = set()  # the files that any session has read, or was refused
        self._options = {
            "data": str(suite.folder.resolve() / "data"),
            "packages": image_packages(suite),
            "folders": [*([str(pinned)] if pinned else []), *library_folders()],
        }

    @contextmanager
    def launch(self, job: Job, limits: Limits) -> Iterator[Session]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            (folder / "job").write_bytes(pickle.dumps(job))
            (folder / "options").write_text(json.dumps(self._options))
            (folder / "opened").touch()
            session = _Process(folder, limits)
            try:
                yield session
            finally:
                session.stop()
            lines = (folder / "opened").read_text(encoding="utf-8").splitlines()
            self.opened.update(map(json.loads, lines))


class _Process:
    """A session in a new Python, whose memory is watched from outside."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        # -S: no .pth file may add to the path what the grader lacks.
        start = (
            f"import sys; sys.path[:1] = []; sys.path.append({str(Path(__file__).parents[2])!r})"
        )
        start += "; from shared.execution.check_process import main; main()"
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self._process = subprocess.Popen(
            [sys.executable, "-S", "-B", "-c", start],
            cwd=folder,
            env=environment | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._limits = limits
        self._exit_reason: ExitReason | None = None
        self._held = math.inf  # when the step was first looked at: libraries are not counted
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def next_line(self, seconds: float) -> bytes | None:
        with suppress(queue.Empty):
            line, self._held = self._lines.get(timeout=seconds), math.inf
            return line
        self._held = min(self._held, used := self._memory())
        if used - self._held > self._limits.memory_mb * MB:
            self._exit_reason = ExitReason.MEMORY
            return b""
        return None

    def processes(self) -> list[psutil.Process]:
        return family_of(self._process.pid) if self._process.poll() is None else []

    def stop(self) -> ExitReason:
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        has_exited = self._process.wait() in range(256)
        return self._exit_reason or (ExitReason.EXITED if has_exited else ExitReason.CRASHED)

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")

    def _memory(self) -> int:
        with suppress(psutil.Error, ValueError):  # on Windows, a .venv's python starts the real one
            return max(int(process.memory_info().rss) for process in self.processes())
        return 0
