"""The limits on a student's code, and the ways in which its process can end."""

import time
from dataclasses import dataclass
from enum import Enum

MB = 1024 * 1024
MAX_PROCESSES = 24
MAX_FILE_BYTES = 32 * MB  # of a file that it writes
MAX_SCRATCH_BYTES = 64 * MB  # of all its files
SLEEP_FACTOR = 2  # code may sleep or wait for this many times its CPU limit
_LEAST_SECONDS = 2  # that a step gets by the clock, however little time is left
_GRACE_SECONDS = 60


class GraderFault(RuntimeError):
    """A fault of ours or of the machine, and none of the student's."""


@dataclass(frozen=True)
class Limits:
    """What one step may use: a statement, a cell, or an answer on all its cases."""

    seconds: float  # of CPU time
    memory_mb: int  # beyond what the libraries hold at the start


class ExitReason(Enum):
    """Why a process ended before its work was done."""

    EXITED = "exited"
    TIME = "time"  # CPU time, or sleep
    CLOCK = "clock"  # the only reason that depends on the machine's load
    MEMORY = "memory"
    PROCESSES = "processes"
    FILES = "files"
    CRASHED = "crashed"

    def explain(self, limits: Limits) -> str:
        """Return the sentence that the student reads."""
        return {
            ExitReason.EXITED: "It exited the Python process.",
            ExitReason.TIME: f"It ran past the time limit of {limits.seconds:g} seconds. "
            "Is there a loop that never ends?",
            ExitReason.CLOCK: "It was still running when the grader's time ran out. "
            "Is there a loop that never ends?",
            ExitReason.MEMORY: f"It went past the memory limit of {limits.memory_mb} MB.",
            ExitReason.PROCESSES: f"It started more than {MAX_PROCESSES} processes.",
            ExitReason.FILES: f"It wrote more than {MAX_SCRATCH_BYTES // MB} MB of files.",
            ExitReason.CRASHED: "It crashed the Python process, or was killed.",
        }[self]


class Budget:
    """The time by the clock that one upload has left."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self._reserved = 0.0

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def reserve(self, share: float) -> None:
        """Keep this share of what is left for later, until this is called again."""
        self._reserved = share * self.left

    def for_a_step(self) -> float:
        """Return a third of the time left, so that endless answers leave some for the last."""
        if self.left < -_GRACE_SECONDS:
            return 0
        return max((self.left - self._reserved) / 3, _LEAST_SECONDS)
