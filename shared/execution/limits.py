"""The limits on a student's code, and the ways in which its process can end."""

import math
import time
from dataclasses import dataclass
from enum import Enum

MB = 1024 * 1024
MIN_SECONDS = 2  # that a step gets, however little time is left
MAX_PROCESSES = 24
MAX_FILE_BYTES = 32 * MB  # of a file that it writes
MAX_SCRATCH_BYTES = 64 * MB  # of all its files


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int  # beyond what the libraries hold at the start


class Ending(Enum):
    FINISHED = "finished"
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    FILES = "files"
    CRASHED = "crashed"

    def explain(self, limits: Limits) -> str:
        return {
            Ending.TIME: f"It ran past the time limit of {limits.seconds:.0f} seconds. "
            "Is there a loop that never ends?",
            Ending.MEMORY: f"It went past the memory limit of {limits.memory_mb} MB.",
            Ending.PROCESSES: f"It started more than {MAX_PROCESSES} processes.",
            Ending.FILES: f"It wrote more than {MAX_SCRATCH_BYTES // MB} MB of files.",
            Ending.CRASHED: "It crashed the Python process, or was killed.",
            Ending.FINISHED: "It exited the Python process.",
        }[self]


class Clock:
    """The time that one upload has left."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self._reserved = 0.0

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def reserve(self, share: float) -> None:
        """Keep this share of what is left for later, until this is called again."""
        self._reserved = share * self.left if math.isfinite(self.left) else 0.0

    def allowed(self, seconds: float) -> float:
        """At most a third of the time left, so that endless answers leave some for the last."""
        return min(seconds, max((self.left - self._reserved) / 3, MIN_SECONDS))
