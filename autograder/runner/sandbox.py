"""The supervisor's end of the worker: start it confined, hand it jobs, read what they report."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

import shared
from autograder.runner import confinement
from autograder.runner.forks import is_readable
from autograder.runner.grading import MACHINERY, Grading
from autograder.runner.preloading import Preloading
from shared.execution.job import MAX_LINE_BYTES, Job
from shared.execution.limits import MB, ExitReason, GraderFault, Limits
from shared.execution.packages import image_packages
from shared.execution.processes import family_of
from shared.execution.runs import STARTING_SECONDS, Session

_WORKER_FILES = ("__init__.py", "forks.py", "syscalls.py", "worker.py", "warm")
_LEAST_ROOM = 4 * MB
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "USER": "student",  # libraries ask for a name, and the user id has none
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc then hands large arrays back when they are freed, which keeps a full run small.
    "MALLOC_MMAP_THRESHOLD_": str(2**21),
}


class Sandbox:
    """Runs jobs where they cannot see `private`. Unless `unconfined`, it raises CannotConfine.

    Each process that a sandbox is forked into, before its first job, gets a worker of its own.
    """

    def __init__(
        self,
        grading: Grading,
        private: Sequence[Path],
        own_machine: bool = False,
        unconfined: bool = False,
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="fairlab-", ignore_cleanup_errors=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._jobs = 0
        self.filtered = True  # whether seccomp keeps jobs from the network
        code = Path(self._folder.name, "code")
        try:
            _stage(code, grading.folder / "files")
        except shutil.Error as error:  # it wraps the causes as text
            self._folder.cleanup()
            raise GraderFault(no_room() if "No space" in str(error) else str(error)) from None
        self.confinement = confinement.choose(code, private, own_machine)
        if self.confinement.name == "none" and not unconfined:
            self._folder.cleanup()
            raise confinement.CannotConfine(self.confinement.why_not)
        for name in ("python", "python3"):  # for a notebook's shell lines
            (code / "bin" / name).symlink_to(self.confinement.seen_as(Path(confinement.PYTHON)))
        self._preloading = Preloading(grading.libraries, grading.checks_source, code)
        self._packages = image_packages(grading)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def start(self) -> None:
        """Start the worker ahead of its first job, so that it loads while the upload is read."""
        if self._process is not None:
            return
        self._scratch = Path(tempfile.mkdtemp(dir=self._folder.name))
        self._scratch.chmod(0o711)
        self._log = tempfile.TemporaryFile(dir=self._folder.name)  # noqa: SIM115 (until `_stop`)
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(STARTING_SECONDS)
        in_memory = self.confinement.in_memory
        scratch = in_memory[0] if in_memory else str(self._scratch)
        options = {"channel": theirs.fileno(), "scratch": scratch, "in_memory": in_memory}
        options |= {"packages": self._packages}
        with theirs:
            self._process = subprocess.Popen(
                self.confinement.command(json.dumps(options)),
                pass_fds=[theirs.fileno()],
                env=_ENVIRONMENT | {"HOME": scratch, "TMPDIR": scratch},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
            )

    @contextmanager
    def launch(self, job: Job, limits: Limits) -> Iterator[Session]:
        """Start `job` in a fork of the worker, and end it when the block is left."""
        if self._process is not None and self._process.poll() is not None:
            self._stop()
        self.start()
        self._jobs += 1
        request = {
            "preload": self._preloading.for_job(job),
            # A user id of its own, so that no job can touch what an earlier one left.
            "user": confinement.FIRST_USER + self._jobs
            if self.confinement.name == "user"
            else None,
            "limits": vars(limits),
        }
        reading, writing = os.pipe()
        with open(reading, "rb", buffering=0) as reports:
            with open(writing, "wb"), tempfile.TemporaryFile() as job_file:
                pickle.dump(job, job_file)
                job_file.seek(0)
                with suppress(OSError):  # the worker is gone, which `finish` reports
                    files = [job_file.fileno(), writing]
                    socket.send_fds(self._channel, [json.dumps(request).encode()], files)
            session = _Session(self, reports)
            try:
                yield session
            finally:
                session.stop()

    def job_processes(self) -> list[psutil.Process]:
        """Return the processes of the job that is running: all that descend from the worker."""
        ours = 2 if self.confinement.name == "bubblewrap" else 1
        return family_of(self._process.pid)[ours:] if self._process else []

    def finish(self, has_started: bool) -> ExitReason:
        """End the job that is running, and return how it ended."""
        try:
            self._channel.sendall(b".")
            reply = json.loads(self._channel.recv(4096))
        except (OSError, ValueError):
            self._log.seek(0)
            log = self._log.read()[-2000:].decode(errors="replace")
            self._stop()
            if self.confinement.name == "none" and has_started:
                return ExitReason.CRASHED  # only unconfined code can reach the worker
            raise GraderFault(f"The worker was killed, or failed. {log}".strip()) from None
        self.filtered = reply["filtered"]
        if not reply["clean"]:
            self._stop()
        elif not self.confinement.in_memory and shutil.disk_usage(self._scratch).free < _LEAST_ROOM:
            raise GraderFault(no_room())  # whatever the job could not write is not its fault
        return ExitReason(reply["reason"])

    def _stop(self) -> None:
        if self._process is not None:
            self._channel.close()
            self._log.close()
            deadline = time.monotonic() + 2
            while self._process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.002)
            self._process.kill()
            self._process.wait()
            self._process = None


class _Session:
    def __init__(self, sandbox: Sandbox, reports: IO[bytes]) -> None:
        self._sandbox, self._reports = sandbox, reports
        self._unread = bytearray()
        self._has_started = False
        self._exit_reason: ExitReason | None = None

    def next_line(self, seconds: float) -> bytes | None:
        deadline = time.monotonic() + seconds
        while (end := self._unread.find(b"\n")) < 0:
            if not is_readable(self._reports.fileno(), deadline - time.monotonic()):
                return None
            if not (more := self._reports.read(65_536)) or len(self._unread) > MAX_LINE_BYTES:
                return b""
            self._unread += more
        line, self._has_started = bytes(self._unread[:end]), True
        del self._unread[: end + 1]
        return line

    def processes(self) -> list[psutil.Process]:
        return self._sandbox.job_processes()

    def stop(self) -> ExitReason:
        if self._exit_reason is None:
            self._exit_reason = (
                ExitReason.CRASHED
            )  # so that a worker that fails here is asked only once
            self._exit_reason = self._sandbox.finish(self._has_started)
        return self._exit_reason


def no_room() -> str:
    """Return what staff are told when the disk is full."""
    return (
        f"There is no room left in the temporary folder, {tempfile.gettempdir()}, or where the "
        "results go. Free some, or set TMPDIR to a larger folder, and run this again."
    )


def _stage(code: Path, shipped: Path) -> None:
    """Copy all of ours that an upload can see: the worker, `shared`, and the unit's data."""
    ours = Path(shared.__file__).parent
    shutil.copytree(ours, code / "shared")
    if (shipped / "shared").is_dir() and not ours.samefile(shipped / "shared"):
        # The library is the one that the students were given.
        machinery = shutil.ignore_patterns(*MACHINERY)
        shutil.copytree(shipped / "shared", code / "shared", ignore=machinery, dirs_exist_ok=True)
    if (shipped / "data").is_dir():
        shutil.copytree(shipped / "data", code / "data")
    (runner := code / "autograder" / "runner").mkdir(parents=True)
    (runner.parent / "__init__.py").touch()
    (code / "bin").mkdir()
    for path in (Path(__file__).with_name(name) for name in _WORKER_FILES):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, runner / path.name)
    for path in [code, *code.rglob("*")]:
        path.chmod(0o755)
    code.parent.chmod(0o711)
