"""What each student or group handed in, and what the autograder made of it."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.errors import FairlabError
from autograder.gradebook.database import Record, time_of
from autograder.gradebook.students import Student, all_students, members
from autograder.lms.entries import EARLIER_WORK, Attempt
from autograder.runner.result import Result, Status

NOT_GRADED = "It has not been graded yet. Run grade-class again."


@dataclass(frozen=True)
class Submission:
    """The work of one student or one group. It keeps its id when they hand in again."""

    id: int
    key: str  # the folder of its results.json
    digest: str
    status: str  # graded, refused or grader_error
    tests: str  # the fingerprint of those that graded it
    members: tuple[Student, ...]
    submitted: datetime | None
    stated_lateness: timedelta | None  # as the LMS states it
    tagged_late: bool | None  # where the LMS says only whether it was late
    export_status: str
    concerns: tuple[str, ...]  # why it needs a look

    @property
    def names(self) -> str:
        return ", ".join(student.name for student in self.members)


def all_submissions(record: Record) -> dict[int, Submission]:
    """By id, in order of name. Work that all its members have since replaced is left out."""
    groups = defaultdict(list)
    for student in all_students(record):
        if student.submission:
            groups[student.submission].append(student)
    rows = {row["id"]: row for row in record.rows("SELECT * FROM submissions")}
    return {number: _submission(rows[number], group) for number, group in groups.items()}


def get_submission(record: Record, submission: int) -> Submission:
    for row in record.rows("SELECT * FROM submissions WHERE id = ?", submission):
        return _submission(row, members(record, submission))
    raise FairlabError(f"The class has no submission number {submission}.")


def result_of(record: Record, submission: int) -> Result:
    for row in record.rows("SELECT json FROM results WHERE submission = ?", submission):
        return Result.from_json(json.loads(row["json"]))
    return Result(Status.GRADER_ERROR, record.outline.unit, error=NOT_GRADED)


def all_results(record: Record) -> Iterator[tuple[Submission, Result]]:
    """One at a time, since a result may hold pictures."""
    for submission in all_submissions(record).values():
        yield submission, result_of(record, submission.id)


def attempts(record: Record, submission: int) -> list[Attempt]:
    """In the order in which they became known."""
    rows = record.rows("SELECT * FROM attempts WHERE submission = ? ORDER BY rowid", submission)
    return [Attempt(row["label"], time_of(row["submitted"]), row["score"]) for row in rows]


def _submission(row: sqlite3.Row, group: list[Student]) -> Submission:
    seconds, tagged = row["seconds_late"], row["tagged_late"]
    of_result = json.loads(row["concerns"])
    of_download = [
        c for c in json.loads(row["download_concerns"]) if of_result or c != EARLIER_WORK
    ]
    return Submission(
        id=row["id"],
        key=row["key"],
        digest=row["digest"],
        status=row["status"],
        tests=row["tests"],
        members=tuple(group),
        submitted=time_of(row["submitted"]),
        stated_lateness=None if seconds is None else timedelta(seconds=seconds),
        tagged_late=None if tagged is None else bool(tagged),
        export_status=row["export_status"],
        concerns=(*of_download, *of_result),
    )
