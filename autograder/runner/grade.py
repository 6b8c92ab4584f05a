"""The supervisor: it holds the expected values, and never runs the student's code."""

import errno
import traceback
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.runner.grading import Grading
from autograder.runner.intake import Submission, take_in
from autograder.runner.marking import marked, unmade
from autograder.runner.notes import Note, NoteKind, Refusal
from autograder.runner.result import QuestionResult, Result, State, Status
from autograder.runner.sandbox import Sandbox, no_room
from autograder.runner.upload import Refused
from shared.execution.examine import Attempt, Examination
from shared.execution.reports import public_message
from shared.execution.runs import GraderFault, Runs
from shared.execution.session import Setting
from shared.hints import diagnose

BUDGET_SECONDS = 420  # of Gradescope's 600; the search for slips has a minute of its own


def grade(
    upload: Path,
    grading: Grading,
    sandbox: Sandbox,
    only: Collection[str] | None = None,
    locate: bool = True,
    budget: float = BUDGET_SECONDS,
) -> Result:
    """`only` names the questions to grade. `locate` searches wrong answers for their slips.

    It never raises: a failure of ours is a result too, with the questions that were done.
    """
    questions: dict[str, QuestionResult] = {}
    try:
        submission = take_in(upload, grading)
        names = [name for name in grading.questions if only is None or name in only]
        for question in _questions(submission, grading, sandbox, names, locate, budget):
            questions[question.name] = question
    except Refused as refusal:
        return refused(Refusal(refusal.kind, str(refusal)), grading)
    except Exception as error:
        return replace(failed(error, grading), questions=questions)
    return replace(
        _result(Status.GRADED, grading),
        file=submission.file,
        notes=(*submission.notes, *_notes(submission, grading, sandbox)),
        questions={name: questions[name] for name in names},
        untouched=all(question.state is State.UNANSWERED for question in questions.values())
        and not any(answer.answered for answer in submission.writing.answers.values()),
        writing=submission.writing,
        confinement=sandbox.confinement.name,
    )


def refused(reason: Refusal, grading: Grading) -> Result:
    return replace(_result(Status.REFUSED, grading), refusal=reason)


def failed(error: Exception, grading: Grading | None = None) -> Result:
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


def _questions(
    submission: Submission,
    grading: Grading,
    sandbox: Sandbox,
    names: list[str],
    locate: bool,
    budget: float,
) -> Iterator[QuestionResult]:
    program = submission.program
    setting = Setting.of(program, grading, submission.files)
    exam = Examination(program, grading, grading.limits, Runs(setting, sandbox.launch, budget))
    # All that quotes the student's process is made before any hidden input has been in one.
    on_public = exam.public(names)
    public = {name: on_public[name] for name in names if exam.is_written(name)}
    if locate:
        alone = {name: a for name, a in public.items() if not exam.failing_earlier(name)}
        public |= _located(exam, alone)
    messages = {name: public_message(exam, name, public.get(name)) for name in names}
    yield from (unmade(exam, grading, name, messages[name]) for name in names if name not in public)
    hidden = exam.hidden(list(public), grading.references)
    for name, attempt in hidden.items():
        yield marked(exam, grading, name, public[name], messages[name], attempt)


def _located(exam: Examination, attempts: dict[str, Attempt]) -> dict[str, Attempt]:
    """Return those of the public attempts that were searched, with what was found."""
    worth_it = {
        name: attempt
        for name, attempt in attempts.items()
        if attempt.verdict and diagnose(attempt.verdict).needs_search and not attempt.ending
    }
    searched = exam.search(worth_it, "public")
    return {name: replace(worth_it[name], found=found) for name, found in searched.items()}


def _notes(submission: Submission, grading: Grading, sandbox: Sandbox) -> Iterator[Note]:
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
