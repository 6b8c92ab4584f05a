"""`fairlab grade`: one upload, as Gradescope would grade it."""

from pathlib import Path
from textwrap import indent

from autograder.build.current_tests import current_tests
from autograder.classroom.batch import sandbox_for
from autograder.course import Course
from autograder.errors import FairlabError
from autograder.runner.grade import failed, grade
from autograder.runner.result import QuestionResult, Result, Status
from autograder.runner.results_file import label, printable, summary, write_results
from shared.execution.runs import GraderFault


def grade_one(
    course: Course,
    unit: str,
    upload: Path,
    out: Path,
    autograder: Path | None,
    staff: bool = False,
    locate: bool = True,
) -> bool:
    """Prints the results, with the failing hidden cases for `staff`. False if the grader failed."""
    if not upload.exists():
        raise FairlabError(f"There is no file or folder {upload}.")
    out.mkdir(parents=True, exist_ok=True)
    path = out / "results.json"
    with current_tests(course, unit, autograder) as grading:
        write_results(path, failed(GraderFault("It was stopped before it had finished."), grading))
        private = [*course.roots, grading.folder, upload, out, *filter(None, [autograder])]
        with sandbox_for(grading, private) as sandbox:
            sandbox.start()
            result = grade(upload, grading, sandbox, locate=locate)
    write_results(path, result, grading)
    print(printable("\n".join(_lines(result, staff))))
    if result.status is Status.GRADER_ERROR:
        print(f"There is no score. Wrote {path}")
        return False
    print(f"Score: {result.score:g} of {grading.maximum:g}. Wrote {path}")
    return True


def _lines(result: Result, staff: bool) -> list[str]:
    if result.status is Status.GRADER_ERROR:
        return [summary(result), result.error]
    questions = result.questions.values()
    lines = [summary(result), ""]
    lines += [question.public_message for question in questions if not question.public_passed]
    lines += [question.contest.report for question in questions if question.contest]
    lines += [text for question in questions if staff and (text := _for_staff(question))]
    lines += [f"{q.score:7g} / {q.max_score:<4g} {label(q)}" for q in questions]
    return lines


def _for_staff(question: QuestionResult) -> str:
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
