"""The supervisor: it holds the expected values, and never runs the student's code."""

import errno
import traceback
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.runner.environment import environment_notes
from autograder.runner.grading import Grading
from autograder.runner.intake import Submission, take_in
from autograder.runner.notes import Note, NoteKind, Refusal
from autograder.runner.result import QuestionResult, Result, State, Status
from autograder.runner.sandbox import Sandbox, no_room
from autograder.runner.scoring import scored_result, undefined_result
from autograder.runner.upload import Refused
from autograder.runner.value_scoring import dataset_notes, value_results
from shared.execution.examine import Examination
from shared.execution.job import Setting
from shared.execution.limits import Budget, GraderFault
from shared.execution.reports import obstacles, public_message
from shared.execution.runs import Runner
from shared.hints import diagnose

BUDGET_SECONDS = 3600  # by the clock, for one upload: only a last resort


def grade(
    upload: Path,
    grading: Grading,
    sandbox: Sandbox,
    only: Collection[str] | None = None,
    locate: bool = True,
    budget: float = BUDGET_SECONDS,
) -> Result:
    """Return an upload's result, on `only` these questions. `locate` searches for slips.

    It never raises: a failure of ours is a result too, with the questions that were done.
    """
    questions: dict[str, QuestionResult] = {}
    try:
        submission = take_in(upload, grading)
        names = [name for name in grading.questions if only is None or name in only]
        exam = _examination(submission, grading, sandbox, budget)
        for question in _questions(exam, grading, names, locate):
            questions[question.name] = question
        holds = _holds(exam, grading, questions.values())
    except Refused as refusal:
        return refused(Refusal(refusal.kind, str(refusal)), grading)
    except Exception as error:
        return replace(failed(error, grading), questions=questions)
    return replace(
        _result(Status.GRADED, grading),
        file=submission.file,
        notes=(
            *holds,
            *dataset_notes(questions.values()),
            *submission.notes,
            *_notes(submission, grading, sandbox),
        ),
        questions={name: questions[name] for name in names},
        untouched=all(question.state is State.UNANSWERED for question in questions.values())
        and not any(answer.answered for answer in submission.writing.answers.values()),
        writing=submission.writing,
        confinement=sandbox.confinement.name,
    )


def refused(reason: Refusal, grading: Grading) -> Result:
    """Return the result of an upload that cannot be graded."""
    return replace(_result(Status.REFUSED, grading), refusal=reason)


def failed(error: Exception, grading: Grading | None = None) -> Result:
    """Return the result of a failure of ours, which has no score."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        text = no_room()
    elif isinstance(error, GraderFault):
        text = str(error)
    else:
        text = "".join(traceback.format_exception(error))
    result = _result(Status.GRADER_ERROR, grading) if grading else Result(Status.GRADER_ERROR)
    return replace(result, error=text)


def _result(status: Status, grading: Grading) -> Result:
    return Result(status, grading.unit, visibility=grading.visibility, tests=grading.fingerprint)


def _examination(
    submission: Submission, grading: Grading, sandbox: Sandbox, budget: float
) -> Examination:
    program = submission.program
    setting = Setting(
        program.sources, grading.answers, grading.checks_source, submission.files, grading.unit
    )
    runner = Runner(setting, sandbox.launch, Budget(budget))
    return Examination(program, grading, grading.limits, runner)


def _questions(
    exam: Examination, grading: Grading, names: list[str], locate: bool
) -> Iterator[QuestionResult]:
    # All that quotes the student's process is made before any hidden input has been in one.
    values = [name for name in names if name in grading.values]
    names = [name for name in names if name not in values]
    exam.public(names)
    yield from value_results(exam, grading, values)
    written = [name for name in names if exam.is_written(name)]
    if locate:
        exam.search([name for name in written if _is_worth_a_search(exam, name)])
    messages = {name: public_message(exam, name) for name in names}
    for name in names:
        if name not in written:
            yield undefined_result(exam, grading, name, messages[name])
    for name, attempt in exam.hidden(written, grading.references).items():
        yield scored_result(exam, grading, name, messages[name], attempt)


def _is_worth_a_search(exam: Examination, name: str) -> bool:
    attempt = exam.on_public[name]
    if attempt.verdict is None or attempt.passed or attempt.exit_reason:
        return False
    return not exam.failing_earlier(name) and diagnose(attempt.verdict).needs_search


def _holds(exam: Examination, grading: Grading, questions: Iterable[QuestionResult]) -> list[Note]:
    """Return the reasons why an answer may have lost points through no fault of its own."""
    lost = [q for q in questions if q.state not in (State.RIGHT, State.UNANSWERED)]
    if not lost:
        return []
    errors = [error for q in lost for error in obstacles(exam, q.name)]
    attempts = [exam.on_public[q.name] for q in lost if q.name not in grading.values]
    errors += [outcome.detail for attempt in attempts for outcome in attempt.errors]
    if any(attempt.run.is_full for attempt in attempts):  # any statement may bear on it
        errors += [result.error for result in exam.trace.values()]
    errors += [q.staff.failed_case.traceback for q in lost if q.staff.failed_case]
    notes = list(environment_notes(grading, errors))
    if exam.was_cut_short:
        notes.append(Note(NoteKind.OUT_OF_TIME, tuple(question.name for question in lost)))
    return notes


def _notes(submission: Submission, grading: Grading, sandbox: Sandbox) -> Iterator[Note]:
    if submission.never_asked:
        yield Note(NoteKind.OLDER_NOTEBOOK, tuple(submission.never_asked))
    if submission.is_outdated:
        yield Note(NoteKind.OUTDATED)
    blank = [
        item.number
        for name, item in grading.written.items()
        if not submission.writing.answers[name].answered and not item.optional
    ]
    if blank:
        yield Note(NoteKind.BLANK_WRITTEN, tuple(blank))
    if sandbox.confinement.name == "none":
        yield Note(NoteKind.UNCONFINED)
    elif sandbox.confinement.name == "user" and not sandbox.filtered:
        yield Note(NoteKind.NETWORK_OPEN)
