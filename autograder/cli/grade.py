"""`fairlab grade`: grade one upload."""

from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.options import (
    AutograderZip,
    CourseFolder,
    Locate,
    Out,
    Unconfined,
    Unit,
    require_fork,
)
from autograder.course import open_course
from autograder.errors import FairlabError

if TYPE_CHECKING:
    from autograder.runner.result import QuestionResult, Result


def grade(
    unit: Unit,
    upload: Annotated[Path, typer.Argument(help="A notebook, a script, a zip or a folder.")],
    out: Out,
    staff: Annotated[
        bool, typer.Option("--staff", help="Also print the hidden case that each answer fails.")
    ] = False,
    locate: Locate = True,
    unconfined: Unconfined = False,
    autograder: AutograderZip = None,
    course: CourseFolder = None,
) -> None:
    """Grade one upload as Gradescope would, and write results.json."""
    require_fork()
    from autograder.build.current_tests import current_tests
    from autograder.runner import grade as runner
    from autograder.runner.ids import with_id_compared
    from autograder.runner.result import Status
    from autograder.runner.results_file import printable, summary, write_results
    from autograder.runner.sandbox import Sandbox
    from shared.execution.limits import GraderFault

    if not upload.exists():
        raise FairlabError(f"There is no file or folder {upload}.")
    opened, path = open_course(course), out / "results.json"
    with current_tests(opened, unit, autograder) as grading:
        out.mkdir(parents=True, exist_ok=True)
        private = [*opened.roots, grading.folder, upload, out, *filter(None, [autograder])]
        with Sandbox(grading, private, unconfined=unconfined) as sandbox:
            sandbox.start()
            stopped = GraderFault("It was stopped before it had finished.")
            write_results(path, runner.failed(stopped, grading))
            result = with_id_compared(runner.grade(upload, grading, sandbox, locate=locate), {})
    write_results(path, result, grading)
    print(printable(summary(result)))
    if result.status is Status.GRADER_ERROR:
        print(f"{printable(result.error)}\nThere is no score. Wrote {path}")
        raise typer.Exit(1)
    print(printable("\n".join(["", *_details(result, staff)])))
    print(f"Score: {result.score:g} of {grading.maximum:g}. Wrote {path}")


def _details(result: "Result", staff: bool) -> list[str]:
    from autograder.runner.results_file import label

    questions = result.questions.values()
    lines = [question.public_message for question in questions if not question.public_passed]
    lines += [question.contest.report for question in questions if question.contest]
    lines += [text for question in questions if staff and (text := _for_staff(question))]
    return lines + [f"{q.score:7g} / {q.max_score:<4g} {label(q)}" for q in questions]


def _for_staff(question: "QuestionResult") -> str:
    if question.published_message:
        return f"For staff only. {question.name}:\n{indent(question.published_message, '  ')}"
    if (case := question.staff.failed_case) is None:
        return ""
    parts = {
        "input": case.call,
        "expected": case.expected,
        "got": case.got,
        "error": case.traceback,
    }
    details = [f"{name}:\n{indent(text, '  ')}" for name, text in parts.items() if text]
    heading = f'For staff only. {question.name} fails the hidden case "{case.name}":'
    return "\n".join([heading, indent("\n".join([question.hidden_message, *details]), "  ")])
