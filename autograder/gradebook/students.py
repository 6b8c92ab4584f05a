"""The students of a class, and finding one of them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from anyascii import anyascii

from autograder.errors import FairlabError
from autograder.gradebook.database import Record, among, time_of
from autograder.lms.matching import Id, IdKind, Person, same_name

IDENTITY = ("name", "student_id", "email")


@dataclass(frozen=True)
class Student:
    """One row of the class. Name, id and email are as staff corrected them, if they did."""

    id: int  # the record's own
    name: str
    student_id: str = ""
    email: str = ""
    ids: frozenset[Id] = frozenset()  # every id and email that they have had
    section: str = ""
    extra_days: float = 0  # standing, from a roster
    group_name: str = ""  # by a roster
    group_may_be_section: bool = False
    on_roster: bool = False
    on_course_roster: bool = False
    dropped: bool = False
    excused: bool = False  # from any late penalty
    chosen_attempt: int | None = None
    handed_in: bool | None = None  # what a sheet said, if any did
    awaited_time: datetime | None = None  # of a hand-in that a sheet shows and the record lacks

    @cached_property
    def person(self) -> Person:
        return Person(self.name, self.student_id, self.email, self.ids)

    @property
    def label(self) -> str:
        """Return the name with an id or an email, which tells namesakes apart."""
        return self.person.label

    @property
    def handle(self) -> str:
        """Return what names this student, and no other, on the command line."""
        return f"@{self.id}"


def all_students(
    record: Record, with_dropped: bool = False, only: Collection[int] | None = None
) -> list[Student]:
    """Return the students in order of name: all of them, or `only` those with these numbers."""
    ids = defaultdict(list)
    query = f"SELECT student, kind, value FROM student_ids WHERE {among('student', only)}"
    for student, kind, value in record.rows(query):
        ids[student].append(Id(IdKind(kind), value))
    query = f"SELECT * FROM students WHERE {among('id', only)} AND (? OR NOT dropped)"
    students = [_student(row, ids[row["id"]]) for row in record.rows(query, with_dropped)]
    return sorted(students, key=lambda student: (plain(student.name), student.id))


def all_sections(record: Record) -> list[str]:
    """Return the sections that the class's students are in, in order."""
    query = "SELECT DISTINCT section FROM students WHERE section != '' AND NOT dropped"
    return sorted(section for (section,) in record.rows(query))


def get_student(record: Record, student: int) -> Student:
    for found in all_students(record, with_dropped=True, only=[student]):
        return found
    raise FairlabError(f"The class has no student number {student}.")


def find_students(record: Record, text: str) -> list[Student]:
    """Return those whose name, ids or email hold each word of `text`, in any case and accents."""
    words = plain(text).replace(",", " ").split()
    texts = ((s, plain(" ".join([s.name, *_ids_of(s)]))) for s in all_students(record))
    return [student for student, known in texts if all(word in known for word in words)]


def one_student(record: Record, text: str, with_dropped: bool = False) -> Student:
    """Return the only student with this handle, id, email or name."""
    students, wanted = all_students(record, with_dropped), text.strip()
    found = (
        [student for student in students if wanted == student.handle]
        or [student for student in students if wanted and wanted == student.student_id]
        or [student for student in students if wanted.casefold() in _ids_of(student)]
        or [student for student in students if same_name(wanted, student.name)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        labels = "; ".join(f"{student.handle} for {student.label}" for student in found)
        raise FairlabError(f"`{text}` fits several students. Give one of: {labels}.")
    near = "; ".join(student.label for student in find_students(record, text)[:5])
    hint = f" Did you mean: {near}?" if near else ""
    raise FairlabError(f"No student has the id, email or name `{text}`.{hint}")


def set_dropped(record: Record, student: int, dropped: bool) -> None:
    """Leave a student out of every list and export, or bring them back with their marks."""
    with record.transaction():
        record.update("students", student, dropped=dropped)
        record.log("Dropped from the class." if dropped else "Back in the class.", student)


def plain(text: str) -> str:
    """Return text in lower case and Latin letters, for sorting and searching."""
    return anyascii(text).lower()


def _ids_of(student: Student) -> set[str]:
    texts = (student.student_id, student.email, *(each.value for each in student.ids))
    return {text.casefold() for text in texts if text}


def _student(row: sqlite3.Row, ids: list[Id]) -> Student:
    typed = (row["typed_student_id"], row["typed_email"])
    return Student(
        id=row["id"],
        name=row["typed_name"] or row["name"],
        student_id=row["typed_student_id"] or row["student_id"],
        email=row["typed_email"] or row["email"],
        ids=frozenset([*ids, *(Id(IdKind.TYPED, text) for text in typed if text)]),
        section=row["section"],
        extra_days=row["extra_days"],
        group_name=row["group_name"],
        group_may_be_section=bool(row["group_may_be_section"]),
        on_roster=bool(row["on_roster"]),
        on_course_roster=bool(row["on_course_roster"]),
        dropped=bool(row["dropped"]),
        excused=bool(row["excused"]),
        chosen_attempt=row["chosen_attempt"],
        handed_in=None if row["handed_in"] is None else bool(row["handed_in"]),
        awaited_time=time_of(row["awaited_time"]),
    )
