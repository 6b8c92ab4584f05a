"""Who changed what, and when."""

from dataclasses import dataclass
from datetime import datetime

from autograder.gradebook.database import Record


@dataclass(frozen=True)
class HistoryEntry:
    at: datetime
    who: str
    student: int | None
    attempt: int | None  # a change to a group's work names this, and no student
    question: str
    what: str


def history(record: Record, student: int | None = None, limit: int = -1) -> list[HistoryEntry]:
    """Return the changes to one student and their attempts, or to the class, the latest first."""
    rows = record.rows(
        "SELECT at, who, student, attempt, question, what FROM history "
        "WHERE ? IS NULL OR student = ? "
        "OR attempt IN (SELECT attempt FROM attempt_students WHERE student = ?) "
        "ORDER BY id DESC LIMIT ?",
        *(student, student, student, limit),
    )
    return [HistoryEntry(datetime.fromisoformat(at), *rest) for at, *rest in rows]
