"""Storing what the autograder found, and what a regrade changed."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.gradebook.checks import storable
from autograder.gradebook.database import Record
from autograder.gradebook.marks import answer_of, store_mark
from autograder.gradebook.reweighting import Earlier, earlier_points, set_earlier_points
from autograder.gradebook.students import Student, all_students
from autograder.gradebook.submissions import get_submission
from autograder.runner.notes import NoteKind
from autograder.runner.result import Result, State, Status
from shared.notebook.written import WrittenAnswer

_TROUBLES = {
    State.LIMIT: "Stopped by a limit, an exit or a crash",
    State.SYNTAX_ERROR: "A syntax error, or a cell of the wrong type",
}


@dataclass(frozen=True)
class Move:
    """What new tests made of an upload that had not changed."""

    student: Student
    question: str
    before: float
    after: float
    held: bool  # whether `before` stands
    is_reweighted: bool  # whether `before` was out of other points


def store_result(record: Record, submission: int, result: Result) -> None:
    """After a `grader_error`, earlier scores and marks wait for the next run."""
    with record.transaction():
        record.put("results", submission=submission, json=json.dumps(result.to_json()))
        record.run(
            "UPDATE submissions SET status = ?, tests = ?, concerns = ? WHERE id = ?",
            *(result.status.value, result.tests, json.dumps(_concerns(result)), submission),
        )
        if result.status is Status.GRADER_ERROR:
            return
        work = get_submission(record, submission)
        for name in record.outline.questions:
            _store_score(record, submission, work.digest, name, result)
        for name in record.outline.written if result.status is Status.GRADED else ():
            content = result.written.get(name, WrittenAnswer(name))
            _store_answer(record, submission, work.digest, content)
        if result.status is Status.REFUSED:  # the marks are kept, in case the answers come back
            record.run("DELETE FROM answers WHERE submission = ?", submission)
        submitted = work.submitted and work.submitted.isoformat()
        label = f"{work.key} ({work.digest[:6]})"
        record.put(
            "attempts", submission=submission, label=label, submitted=submitted, score=result.score
        )


def moves(record: Record) -> list[Move]:
    """Those of the latest regrade, in order of name."""
    by_submission = defaultdict(list)
    query = "SELECT * FROM scores WHERE regrade = ? AND before != earned"
    for row in record.rows(query, record.outline.fingerprint):
        by_submission[row["submission"]].append(row)
    found, reweighted = [], earlier_points(record)
    for student in all_students(record):
        earlier = reweighted.get(student.id, Earlier())
        for row in by_submission[student.submission]:
            name, scores = row["question"], (row["before"], row["earned"])
            is_reweighted = earlier.upload == row["upload"] and name in earlier.latest
            found.append(Move(student, name, *scores, bool(row["held"]), is_reweighted))
    return found


def hold_scores(record: Record) -> None:
    """Each question keeps what it had before the latest regrade, where that was more.

    Those whose worth has changed keep what they had together.
    """
    outline = record.outline
    with record.transaction():
        by_student = earlier_points(record)
        for student, earlier in by_student.items():
            if earlier.regrade == outline.fingerprint and earlier.latest:
                by_student[student] = replace(earlier, held=earlier.latest)
        set_earlier_points(record, by_student)
        for move in moves(record):
            if move.after < move.before and not (move.held or move.is_reweighted):
                place = (move.student.submission, move.question)
                query = "UPDATE scores SET held = 1 WHERE submission = ? AND question = ?"
                record.run(query, *place)
                what = f"Kept {move.before:g} from before the regrade."
                record.log(what, move.student.id, question=move.question)


def _store_score(record: Record, submission: int, upload: str, name: str, result: Result) -> None:
    question = result.questions.get(name)
    earned, source = (question.earned, question.code) if question else (0.0, "")
    code = hashlib.sha256(storable(source).encode()).hexdigest()[:16] if source else upload
    row = {"submission": submission, "question": name, "upload": upload}
    query = "SELECT * FROM scores WHERE submission = ? AND question = ? AND upload = ?"
    for old in record.rows(query, *row.values()):
        row, code = dict(old), old["code"]
        if earned != old["earned"]:
            before = max(old["earned"], old["before"]) if old["held"] else old["earned"]
            row |= {"before": before, "regrade": record.outline.fingerprint, "held": False}
            record.log(f"Regraded from {before:g} to {earned:g}.", None, submission, name)
    out_of = record.outline.questions[name].points
    record.put("scores", **row | {"earned": earned, "code": code, "out_of": out_of})


def _store_answer(record: Record, submission: int, upload: str, content: WrittenAnswer) -> None:
    name, digest = content.question, _stored_digest(content)
    old = answer_of(record, submission, name)
    query = "SELECT 1 FROM answers WHERE submission = ? AND question = ? AND upload = ?"
    is_same_upload = record.rows(query, submission, name, upload)
    text, stored = storable(content.text), json.dumps(content.as_marked().to_json())
    record.run("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", digest, text, stored)
    record.put(
        "answers",
        submission=submission,
        question=name,
        upload=upload,
        digest=digest,
        version=old.version + (old.digest != digest) if old else 0,
        blank=not content.answered,
        doubted=bool(content.doubts),
    )
    new = answer_of(record, submission, name)
    if not (old and new) or old.digest == digest:
        return
    if old.digest.startswith(content.digest):  # only its doubts or notes differ
        if old.mark != new.mark:
            store_mark(record, new, old.mark)
    elif not old.mark.marked or new.mark.marked:
        return
    elif is_same_upload:
        # The student changed nothing: this version of fairlab reads their file differently.
        flagged = old.mark.flagged or old.blank != new.blank or bool(content.strays)
        store_mark(record, new, replace(old.mark, flagged=flagged))
    else:
        what = f"The answer changed, so its mark of {old.points:g} no longer counts."
        record.log(what, submission=submission, question=name)


def _stored_digest(content: WrittenAnswer) -> str:
    """Equal answers share what is stored, so one with doubts or notes of its own stays apart."""
    if not (content.doubts or content.notes):
        return content.digest
    own = ascii([content.doubts, content.notes]).encode()
    return content.digest + hashlib.sha256(own).hexdigest()[:8]


def _concerns(result: Result) -> list[str]:
    if result.status is Status.REFUSED:
        return [f"It could not be graded. {result.refusal}"]
    if result.status is Status.GRADER_ERROR:
        return [f"The autograder failed, so there is no score.\n{result.error}".strip()]
    concerns = [str(note) for note in result.notes if note.kind is not NoteKind.OURS_IGNORED]
    questions = result.questions.values()
    for state, trouble in _TROUBLES.items():
        if names := [question.name for question in questions if question.state is state]:
            concerns.append(f"{trouble}: {', '.join(names)}.")
    if all(question.state is State.UNANSWERED for question in questions):
        concerns.append("No answer is written. Is this the untouched notebook?")
    written = result.written.items()
    return concerns + [f"{name}: {doubt}" for name, answer in written for doubt in answer.doubts]
