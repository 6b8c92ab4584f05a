"""Who changed what, and when."""

from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from math import inf

from autograder.gradebook.database import Record
from autograder.gradebook.students import Student


@dataclass(frozen=True)
class Change:
    at: datetime
    who: str
    student: int | None
    submission: int | None  # a change to a group's work names this, and no student
    question: str
    what: str


def history(record: Record, student: Student | None = None, limit: int = -1) -> list[Change]:
    """The changes to one student and their work, or to the whole class, the latest first."""
    spans = _spans(record, student) if student else []
    rows = record.rows(
        "SELECT at, who, student, submission, question, what FROM history WHERE ? OR student = ? "
        + "OR (submission = ? AND id > ? AND id <= ?) " * len(spans)
        + "ORDER BY id DESC LIMIT ?",
        student is None,
        student and student.id,
        *chain.from_iterable(spans),
        limit,
    )
    return [Change(datetime.fromisoformat(at), *rest) for at, *rest in rows]


def _spans(record: Record, student: Student) -> list[tuple[int | None, float, float]]:
    """Each submission that they have had, between two entries of the history."""
    query = "SELECT submission, until FROM departures WHERE student = ? ORDER BY rowid"
    spans, since = [], 0.0
    for submission, until in [*record.rows(query, student.id), (student.submission, inf)]:
        spans.append((submission, since, until))
        since = until
    return spans
