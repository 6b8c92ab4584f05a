"""Grade a saved notebook's public checks on the student's own machine, as the grader will.

Each session is a new Python process, so this also works where there is no fork.
"""

import json
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from shared.execution.examine import Examination
from shared.execution.limits import MB, Ending, Limits
from shared.execution.local_paths import only_here
from shared.execution.own_files import OwnFiles, choose_files, is_clutter, past_the_limit
from shared.execution.program import Program
from shared.execution.reports import public_message
from shared.execution.runs import Runs, Session
from shared.execution.session import Job, Setting
from shared.feedback.suite import Suite
from shared.notebook.cells import notebook_cells

USUAL_LIMITS = {"seconds": 30, "memory_mb": 350}  # for a zip that does not state its own
MAX_FILES = 2_000
_KITS = {"shared", "tests", "start.py"}
_LOOK_EVERY = 0.1
_START = "from shared.execution.watched import main; main()"


@dataclass(frozen=True)
class Rehearsed:
    passed: bool
    unanswered: bool  # the stub is untouched
    report: str


@dataclass(frozen=True)
class Rehearsal:
    answers: dict[str, Rehearsed]
    warnings: list[str]  # what the grader will do otherwise than the student's kernel
    files: list[Path]  # the student's own that it imports or reads, from the notebook's folder


def rehearse(suite: Suite, notebook: Path) -> Rehearsal:
    """Raises Unreadable or OSError if the notebook cannot be read, and GraderFault."""
    cells = notebook_cells(notebook.read_bytes())
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    names, left_out = choose_files(_sizes_beside(notebook, code), code)
    files = OwnFiles({name: (notebook.parent / name).read_bytes() for name in names})
    program = Program(cells, suite, files.contents)
    stated = suite.read("unit.json").get("limits", {})
    limits = {name: Limits(**stated.get(name, USUAL_LIMITS)) for name in suite.questions}
    launcher = _Launcher(suite.folder.resolve() / "data")
    runs = Runs(Setting.of(program, suite, files), launcher.launch)
    exam = Examination(program, suite, limits, runs)
    answers = {}
    for name, attempt in exam.public(list(suite.questions)).items():
        is_written = exam.is_written(name)
        is_stub = not is_written and attempt.verdict is not None and not program.damaged_code(name)
        report = public_message(exam, name, attempt if is_written else None)
        answers[name] = Rehearsed(attempt.passed, is_stub, report)
    # A file may be opened on hidden cases only, or out of our sight, so a named one goes along too.
    naming = {s for name in suite.questions for s in exam.slicer.own_code(name).statements}
    naming |= {statement for statement in program.own if statement.reads_later}
    used = launcher.opened | program.modules.keys()
    used |= {name for name in names if any(Path(name).name in s.text for s in naming)}
    warnings = [*map(past_the_limit, left_out), *_warnings(exam)]
    if not all(answer.passed or answer.unanswered for answer in answers.values()):
        warnings += map(only_here, sorted(filter(os.path.isabs, launcher.opened))[:3])
    return Rehearsal(answers, warnings, [*map(Path, sorted(used & set(names)))])


def _warnings(exam: Examination) -> Iterator[str]:
    """Of the statements that an answer needs. Scratch work may do as it likes."""
    seen = set()
    for name, attempt in exam.on_public.items():
        for statement in exam.slicer.own_code(name).statements:
            for module in exam.program.foreign_imports(statement, exam.suite.libraries):
                if module not in seen:
                    yield f"{name} needs an import of {module}, which the grader does not have."
                seen.add(module)
            fate = attempt.trace.get(statement.index)
            if fate and fate.ending and not attempt.passed and fate.error not in seen:
                seen.add(fate.error)
                yield fate.error[0].upper() + fate.error[1:]


def _sizes_beside(notebook: Path, code: str) -> dict[str, int]:
    """A notebook may lie in Downloads, so only a folder that the code names is looked into."""
    sizes: dict[str, int] = {}
    for folder, inner, names in os.walk(notebook.parent):
        is_top = Path(folder) == notebook.parent
        inner[:] = sorted(
            name
            for name in inner
            if not is_clutter(name) and (not is_top or (name in code and name not in _KITS))
        )
        for path in (Path(folder, name) for name in sorted(names)):
            is_ours = path == notebook or (is_top and path.name in _KITS)
            is_unused = path.suffix in (".ipynb", ".zip") and path.name not in code
            is_readable = path.is_file() and os.access(path, os.R_OK) and not is_clutter(path.name)
            if is_readable and not (is_ours or is_unused) and len(sizes) < MAX_FILES:
                sizes[path.relative_to(notebook.parent).as_posix()] = path.stat().st_size
    return sizes


class _Launcher:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.opened: set[str] = set()  # the files that any session has read, or was refused

    @contextmanager
    def launch(self, job: Job, limits: Limits) -> Iterator[Session]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            (folder / "job").write_bytes(pickle.dumps(job))
            (folder / "opened").touch()
            session = _Process(folder, self.data, limits)
            try:
                yield session
            finally:
                session.stop()
            lines = (folder / "opened").read_text(encoding="utf-8").splitlines()
            self.opened.update(map(json.loads, lines))


class _Process:
    def __init__(self, folder: Path, data: Path, limits: Limits) -> None:
        libraries = (entry for entry in sys.path if entry.endswith("-packages"))
        search_path = os.pathsep.join([str(Path(__file__).parents[2]), *libraries])
        self._process = psutil.Popen(
            [sys.executable, "-B", "-c", _START, str(folder), str(data)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": search_path, "MPLBACKEND": "agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._limits = limits
        self._ending: Ending | None = None
        self._has_started = False
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def next_line(self, seconds: float) -> bytes | None:
        deadline, held = time.monotonic() + seconds, None
        while True:
            with suppress(queue.Empty):
                line = self._lines.get(timeout=_LOOK_EVERY)
                self._has_started = True
                return line
            held = held or self._memory()
            if self._has_started and self._memory() - held > self._limits.memory_mb * MB:
                self._ending = Ending.MEMORY
                return b""
            if time.monotonic() > deadline:
                return None

    def stop(self) -> Ending:
        with suppress(psutil.Error):
            for process in [*self._process.children(recursive=True), self._process]:
                process.kill()
        status = self._process.wait()
        return self._ending or (Ending.FINISHED if status in range(256) else Ending.CRASHED)

    def _read(self) -> None:
        with self._process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(b"")

    def _memory(self) -> int:
        with suppress(psutil.Error):  # on Windows, a .venv's python starts the real one
            family = [self._process, *self._process.children(recursive=True)]
            return max(int(process.memory_info().rss) for process in family)
        return 0
