"""Time whole commands, and measure all their processes together."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1", "FAIRLAB_PYTHON": sys.executable}
Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: Command, folder: Path, memory_every: float | None = None) -> Cost:
    """Memory is the peak sum of proportional set sizes, which counts a shared page once.

    Sampling it takes time, so it is measured only when asked for.
    """
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while memory_every and process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(map(_share, [process, *process.children(recursive=True)])))
        time.sleep(memory_every)
    if process.wait():
        sys.exit(f"{' '.join(map(str, command))} failed.")
    return Cost(time.perf_counter() - start, peak / 1e6)


def otter_run(autograder: Path, notebook: Path, out: Path) -> Command:
    out.mkdir(parents=True, exist_ok=True)
    return [BIN / "otter", "run", "-a", autograder, "-o", out, notebook]


def _share(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().pss)
    except psutil.NoSuchProcess:
        return 0
