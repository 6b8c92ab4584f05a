"""Turn an upload into plans to run. This happens in a fork, since parsing has its own hazards."""

import pickle
import tempfile
import traceback
from dataclasses import dataclass
from pathlib import Path

from autograder.runner.choose import choose_work
from autograder.runner.forks import Ending, Limits, run_forked
from autograder.runner.upload import Refused
from shared.feedback.display import cut
from shared.feedback.suite import Suite
from shared.reading.plan import Plan, plans
from shared.reading.program import Program
from shared.reading.written import written_answers

LIMITS = Limits(seconds=60, memory_mb=650)
MAX_WRITTEN_CHARACTERS = 20_000


@dataclass(frozen=True)
class Answer:
    missing: str | None  # why there is nothing to run
    damaged: bool  # by a syntax error, or by its cell's type
    own: list[Plan]
    lent: list[Plan]  # with the earlier answers that it calls left to the reference
    absent: list[str]


@dataclass(frozen=True)
class Submission:
    file: str
    notes: list[str]
    answers: dict[str, Answer]
    written: dict[str, str]
    files: dict[str, bytes]


def take_in(place: Path, suite: Suite) -> Submission:
    """Raises Refused. No code of the student's runs here, so the fork's pickle is our own."""
    with tempfile.TemporaryFile() as file:

        def work() -> None:
            result: Submission | Exception
            try:
                result = _read(place, suite)
            except Refused as refusal:
                result = refusal
            except (MemoryError, RecursionError):
                return
            except Exception:
                result = RuntimeError(traceback.format_exc())
            pickle.dump(result, file)
            file.flush()

        ending = run_forked(work, LIMITS)
        file.seek(0)
        content = file.read() if ending is Ending.FINISHED else b""
    if not content:
        raise Refused(
            f"The upload is too large or too deeply nested to read within the limits of "
            f"{LIMITS.seconds:g} seconds and {LIMITS.memory_mb} MB. Clear the notebook's outputs, "
            "remove any pasted data, and upload it by itself."
        )
    result: Submission | Exception = pickle.loads(content)
    if isinstance(result, Exception):
        raise result
    return result


def _read(place: Path, suite: Suite) -> Submission:
    work, notes = choose_work(place, suite)
    written = written_answers(work.program.cells, suite.written, suite.openings)
    return Submission(
        file=str(work.path),
        notes=notes,
        answers={name: _answer(work.program, name, suite) for name in suite.questions},
        written={name: cut(text, MAX_WRITTEN_CHARACTERS) for name, text in written.items()},
        files=work.files,
    )


def _answer(program: Program, name: str, suite: Suite) -> Answer:
    if missing := program.why_missing(name):
        return Answer(missing, program.is_damaged(name), [], [], [])
    own = plans(program, name)
    earlier = [other for other in suite.earlier(name) if any(other in plan.uses for plan in own)]
    imports = [module for plan in own for module in plan.imports]
    return Answer(
        missing=None,
        damaged=False,
        own=own,
        lent=plans(program, name, earlier) if earlier else [],
        absent=program.foreign_imports(imports, suite.libraries),
    )
