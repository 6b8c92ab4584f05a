"""Read an upload. This happens in a fork, since unpacking and parsing have hazards of their own."""

import os
import pickle
import posixpath
import signal
import traceback
from dataclasses import dataclass
from pathlib import Path

from autograder.runner.choose import choose_work
from autograder.runner.forks import Fork, is_readable
from autograder.runner.grading import Grading
from autograder.runner.notes import Note
from autograder.runner.older_notebook import questions_never_asked
from autograder.runner.upload import Refused
from shared.execution.limits import GraderFault, Limits
from shared.execution.own_files import OwnFiles
from shared.execution.program import Program
from shared.notebook.answers import Writing
from shared.notebook.writing import read_writing

LIMITS = Limits(seconds=60, memory_mb=650)
_WAITING_SECONDS = 600
_TOO_LARGE = (
    f"The upload is too large or too deeply nested to read within the limits of {LIMITS.seconds:g} "
    f"seconds and {LIMITS.memory_mb} MB. Clear the notebook's outputs, remove any pasted data, and "
    "upload it by itself."
)


@dataclass(frozen=True)
class Submission:
    """The work that an upload holds."""

    file: str
    notes: list[Note]
    program: Program
    files: OwnFiles
    writing: Writing
    is_outdated: bool  # it comes from another build of the unit
    never_asked: list[str]  # the required questions that this build lacked


def take_in(place: Path, grading: Grading) -> Submission:
    """Return the work in an upload. Raise Refused for its faults, and GraderFault for ours."""
    reading, writing = os.pipe()

    def work() -> None:
        os.close(reading)
        with open(writing, "wb") as pipe:
            pipe.write(_pickled(place, grading))

    with open(reading, "rb") as pipe:
        with open(writing, "wb"):
            fork = Fork(work, LIMITS)
        try:
            content = pipe.read() if is_readable(reading, _WAITING_SECONDS) else b""
        finally:
            fork.end()
    if not content and fork.signal in (signal.SIGXCPU, signal.SIGSEGV):
        raise Refused(_TOO_LARGE)  # Python's parser runs out of stack on deep nesting
    try:
        result: Submission | Exception = pickle.loads(content)  # no code of the student's has run
    except (EOFError, pickle.UnpicklingError):
        raise GraderFault("The process that reads the upload was killed, or failed.") from None
    if isinstance(result, Exception):
        raise result
    return result


def _pickled(place: Path, grading: Grading) -> bytes:
    try:
        return pickle.dumps(_read(place, grading))
    except Refused as refusal:
        return pickle.dumps(refusal)
    except (MemoryError, RecursionError):
        pass  # out here, what filled the memory is free again
    except OSError as error:
        return pickle.dumps(GraderFault(f"The upload could not be read: {error}"))
    except Exception:
        return pickle.dumps(GraderFault(traceback.format_exc()))
    return pickle.dumps(Refused(_TOO_LARGE))


def _read(place: Path, grading: Grading) -> Submission:
    work, everything, notes = choose_work(place, grading)

    def beside(name: str) -> bytes | None:
        return everything.get(posixpath.normpath(work.path.parent / name))

    writing = read_writing(work.cells, grading.handout, beside)
    is_outdated = grading.handout.is_outdated([cell.source for cell in work.cells])
    never_asked = questions_never_asked(work.cells, work.program, writing, grading)
    return Submission(
        str(work.path), notes, work.program, work.files, writing, is_outdated, never_asked
    )
