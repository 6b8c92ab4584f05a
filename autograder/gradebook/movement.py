"""Find whose totals a change has moved, or would move."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from autograder.gradebook.database import Record
from autograder.gradebook.totals import StudentGrade, grades
from autograder.lms.sheet import number_text


class Total(NamedTuple):
    """Where a student stood at one time."""

    points: float | None  # the provisional total
    is_held: bool
    attempt: int | None

    @classmethod
    def of(cls, grade: StudentGrade) -> "Total":
        attempt = grade.attempt.id if grade.attempt else None
        return cls(grade.provisional_total, bool(grade.holds), attempt)

    def __str__(self) -> str:
        if self.points is None:
            return "held"
        return f"{number_text(self.points)} (held)" if self.is_held else number_text(self.points)


@dataclass(frozen=True)
class Movement:
    """A student whose total, hold or counting attempt has changed."""

    before: Total
    grade: StudentGrade

    @property
    def after(self) -> Total:
        return Total.of(self.grade)

    @property
    def step(self) -> float:
        """Return the points gained, counting an unknown total as none."""
        return round((self.after.points or 0) - (self.before.points or 0), 2)

    @property
    def is_other_attempt(self) -> bool:
        return self.before.attempt not in (None, self.after.attempt)

    def __str__(self) -> str:
        return f"{self.before} -> {self.after}"


def totals_of(everyone: Iterable[StudentGrade]) -> dict[int, Total]:
    return {grade.student.id: Total.of(grade) for grade in everyone}


def moved(before: dict[int, Total], after: Iterable[StudentGrade]) -> list[Movement]:
    """Return those of `after` who stood otherwise `before`. A new student has not moved."""
    return [
        Movement(before[grade.student.id], grade)
        for grade in after
        if before.get(grade.student.id, Total.of(grade)) != Total.of(grade)
    ]


def preview(
    record: Record, change: Callable[[], object], students: Collection[int] | None = None
) -> list[Movement]:
    """Return whose totals `change` would move, among these students or all, and keep none of it."""
    with record.trial():
        before = totals_of(grades(record, students))
        change()
        return moved(before, grades(record, students))


def log_movements(record: Record, movements: Iterable[Movement], cause: str) -> None:
    with record.transaction():
        for movement in movements:
            record.log(f"Total {movement}, {cause}.", movement.grade.student.id)


def begin_run(record: Record) -> None:
    """Store the totals before a run of grade-class, unless one that was killed has done so."""
    if record.has_unit and not record.rows("SELECT 1 FROM totals_before_run"):
        for student, total in totals_of(grades(record)).items():
            record.run("INSERT INTO totals_before_run VALUES (?, ?, ?, ?)", student, *total)


def end_run(record: Record, everyone: list[StudentGrade]) -> list[Movement]:
    """Return and log the movements since `begin_run`."""
    with record.transaction():
        rows = record.rows("SELECT * FROM totals_before_run")
        before = {student: Total(points, bool(held), work) for student, points, held, work in rows}
        record.run("DELETE FROM totals_before_run")
        movements = moved(before, everyone)
        log_movements(record, movements, "in a run of grade-class")
    return movements
