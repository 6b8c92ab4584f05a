"""The supervisor's end of the worker: start it confined, hand it jobs, read what they wrote."""

import json
import pickle
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

import shared
from autograder.runner import confinement
from autograder.runner.forks import Ending, Limits
from autograder.runner.jobs import Job, read_outcomes
from shared.feedback.observe import Outcome

_WORKER_FILES = ("__init__", "forks", "jobs", "syscalls", "warm_torch", "worker")
_LOADING_SECONDS = 90
# A fixed list: importing a name of the student's choice could run a library's script.
_WORTH_PRELOADING = (
    *(f"scipy.{name}" for name in ("linalg", "optimize", "sparse", "spatial", "special", "stats")),
    *(f"sklearn.{name}" for name in ("cluster", "decomposition", "linear_model", "metrics")),
    *(f"sklearn.{name}" for name in ("model_selection", "neighbors", "preprocessing", "svm")),
    *("pandas", "matplotlib.pyplot"),
    *("shared.metrics", "shared.embeddings", "shared.mitigation.adversarial"),
)
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "USER": "student",  # torch asks for a name, and the user id has none
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


class WorkerFailed(RuntimeError):
    """A fault of ours or of the machine, and none of the student's."""


class Sandbox:
    """`private` is what the student's code must not see. The worker starts with the first job."""

    def __init__(self, private: Sequence[Path], torch: bool, own_machine: bool = False) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="fairlab-", ignore_cleanup_errors=True)
        self._torch = torch
        self._process: subprocess.Popen[bytes] | None = None
        self._jobs = 0
        self.filtered = True
        folder = Path(self._folder.name)
        _stage(folder)
        self.confinement = confinement.choose(
            folder / "code", folder / "scratch", private, own_machine
        )

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._folder.cleanup()

    def run(self, job: Job, limits: Limits) -> list[Outcome]:
        with (
            tempfile.TemporaryFile(buffering=0) as job_file,
            tempfile.TemporaryFile() as result_file,
        ):
            job_file.write(pickle.dumps(job))
            job_file.seek(0)
            ending = self._ask(self._request(job, limits), job_file, result_file, limits)
            if ending is None:
                self._stop()
                # Only unconfined code can reach the worker, and only once its job was read.
                if self.confinement.name != "none" or not job_file.tell():
                    raise WorkerFailed(f"the worker stopped answering. {self._log()}")
            return read_outcomes(
                result_file, len(job.inputs["cases"]), ending or Ending.CRASHED, limits
            )

    def _request(self, job: Job, limits: Limits) -> dict[str, Any]:
        self._jobs += 1
        preload = ["numpy.random", *["autograder.runner.warm_torch"] * self._torch]
        # A user id of its own, so that no job can touch what an earlier one left.
        user = confinement.FIRST_USER + self._jobs if self.confinement.name == "user" else None
        preload += _worth_preloading(job.plan.imports)
        return {"preload": preload, "user": user, "limits": vars(limits)}

    def _ask(
        self, request: dict[str, Any], job_file: IO[bytes], result_file: IO[bytes], limits: Limits
    ) -> Ending | None:
        if self._process is None:
            self._start()
        files = [job_file.fileno(), result_file.fileno()]
        self._channel.settimeout(limits.seconds + _LOADING_SECONDS)
        try:
            socket.send_fds(self._channel, [json.dumps(request).encode()], files)
            reply = json.loads(self._channel.recv(4096))
        except (OSError, ValueError):
            return None
        self.filtered = reply["filtered"]
        if not reply["clean"]:
            self._stop()
        return Ending(reply["ending"])

    def _start(self) -> None:
        self._channel, theirs = socket.socketpair()
        home = dict.fromkeys(("HOME", "TMPDIR"), self.confinement.scratch)
        with theirs, Path(self._folder.name, "log").open("wb") as log:
            self._process = subprocess.Popen(
                self.confinement.command(str(theirs.fileno())),
                pass_fds=[theirs.fileno()],
                env=_ENVIRONMENT | home,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
            )

    def _stop(self) -> None:
        if self._process is not None:
            self._channel.close()
            try:
                self._process.wait(timeout=2)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()
            self._process = None

    def _log(self) -> str:
        return Path(self._folder.name, "log").read_text(errors="replace")[-2000:]


def _worth_preloading(imports: Iterable[str]) -> list[str]:
    dotted = [f"{name}." for name in imports]
    return [name for name in _WORTH_PRELOADING if any(d.startswith(f"{name}.") for d in dotted)]


def _stage(folder: Path) -> None:
    """A copy of the worker and of `shared`, which is all of our code that an upload can see."""
    code = folder / "code"
    shutil.copytree(Path(shared.__file__).parent, code / "shared")
    (code / "autograder" / "runner").mkdir(parents=True)
    (code / "autograder" / "__init__.py").touch()
    for name in _WORKER_FILES:
        shutil.copy(Path(__file__).with_name(f"{name}.py"), code / "autograder" / "runner")
    (folder / "scratch").mkdir()
    for path in [code, *code.rglob("*")]:
        path.chmod(0o755)
    for path in (folder, folder / "scratch"):
        path.chmod(0o711)
