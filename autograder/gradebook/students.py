"""The students of a class, and finding one of them."""

import json
import sqlite3
from dataclasses import dataclass
from itertools import product
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.database import Record
from autograder.lms.people import TYPED, Person, plain, spellings, with_kind

IDENTITY = ("name", "student_id", "email")
_STUDENTS = """
SELECT students.*, coalesce(key, '') AS upload
FROM students LEFT JOIN submissions ON submission = submissions.id
"""


@dataclass(frozen=True)
class Student:
    id: int  # the record's own
    name: str
    student_id: str
    email: str
    aliases: tuple[str, ...]  # every id and email that they have had
    team: str  # their group, by the roster
    roster_id: str | None  # None if they are on no roster
    dropped: bool
    submission: int | None  # None if they handed in nothing
    upload: str  # their submission's key
    feedback_path: str  # where their LMS wants their page in a zip
    typed: dict[str, str]  # text that staff typed in the gradebook, by column

    @property
    def person(self) -> Person:
        aliases = self.aliases + with_kind(TYPED, self.typed.get("student_id", ""))
        return Person(self.name, self.student_id, self.email, aliases, self.upload)

    @property
    def label(self) -> str:
        """Tells namesakes apart."""
        return self.person.label


def all_students(record: Record, with_dropped: bool = False) -> list[Student]:
    """In order of name. A roster's row that staff have joined to an upload is not a second one."""
    students = list(map(_student, record.rows(_STUDENTS)))
    claimed = {
        (student.roster_id, student.typed[column].casefold().lstrip("0"))
        for student in students
        for column in student.typed.keys() & {"student_id", "email"}
        if student.submission
    }

    def is_joined(student: Student) -> bool:
        if student.submission:
            return False
        ids = (text.lstrip("0") for text in student.person.ids)
        return not claimed.isdisjoint(product((None, student.roster_id), ids))

    listed = (s for s in students if (with_dropped or not s.dropped) and not is_joined(s))
    return sorted(listed, key=lambda student: (plain(student.name), student.id))


def get_student(record: Record, student: int) -> Student:
    for row in record.rows(f"{_STUDENTS} WHERE students.id = ?", student):
        return _student(row)
    raise FairlabError(f"The class has no student number {student}.")


def members(record: Record, submission: int) -> list[Student]:
    query = f"{_STUDENTS} WHERE submission = ? AND NOT dropped ORDER BY name"
    return [_student(row) for row in record.rows(query, submission)]


def find_students(record: Record, text: str) -> list[Student]:
    """Those whose name, id or email holds each word of `text`, whatever its case and accents."""
    words = plain(text).replace(",", " ").split()
    texts = ((s, plain(" ".join([s.name, *s.person.ids]))) for s in all_students(record))
    return [student for student, known in texts if all(word in known for word in words)]


def one_student(record: Record, text: str, with_dropped: bool = False) -> Student:
    """The student with exactly this id, email or name."""
    students, wanted = all_students(record, with_dropped), text.strip()
    found = (
        [student for student in students if wanted and wanted == student.student_id]
        or [student for student in students if wanted.casefold() in student.person.ids]
        or [student for student in students if spellings(wanted) & student.person.names]
    )
    if len(found) == 1:
        return found[0]
    if found:
        labels = "; ".join(student.label for student in found)
        raise FairlabError(f"`{text}` could be any of: {labels}. Give the id or the email.")
    near = "; ".join(student.label for student in find_students(record, text)[:5])
    hint = f" Did you mean: {near}?" if near else ""
    raise FairlabError(f"No student has the id, email or name `{text}`.{hint}")


def set_typed(record: Record, student: int, column: str, text: str) -> None:
    """Keeps a cell of text from the gradebook. An empty one is forgotten."""
    with record.transaction():
        typed = get_student(record, student).typed | {column: text}
        kept = json.dumps({name: value for name, value in typed.items() if value})
        record.run("UPDATE students SET typed = ? WHERE id = ?", kept, student)
        record.log(f"Set {column} to: {text}" if text else f"Cleared {column}.", student)


def set_submission(record: Record, student: int, submission: int | None) -> bool:
    """Within a transaction. Returns whether they have come to it after having another."""
    old = get_student(record, student).submission
    if old == submission:
        return False
    has_moved = bool(old or record.rows("SELECT 1 FROM departures WHERE student = ?", student))
    if has_moved:
        query = "INSERT INTO departures SELECT ?, ?, coalesce(max(id), 0) FROM history"
        record.run(query, student, old)
    record.run("UPDATE students SET submission = ? WHERE id = ?", submission, student)
    return has_moved


def set_dropped(record: Record, student: int, dropped: bool) -> None:
    """A dropped student is in no list or export, and keeps their marks in case they return."""
    with record.transaction():
        record.run("UPDATE students SET dropped = ? WHERE id = ?", dropped, student)
        record.log("Dropped from the class." if dropped else "Back in the class.", student)


def _student(row: sqlite3.Row) -> Student:
    typed = json.loads(row["typed"])
    corrected = {name: typed[name] for name in IDENTITY if name in typed}
    aliases = tuple(json.loads(row["aliases"]))
    parsed: dict[str, Any] = {"typed": typed, "aliases": aliases, "dropped": bool(row["dropped"])}
    return Student(**dict(row) | corrected | parsed)
