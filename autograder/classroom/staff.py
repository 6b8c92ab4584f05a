"""The small commands with which staff change a class, and what each prints."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.classroom.messages import tell
from autograder.classroom.opening import opened
from autograder.classroom.summary import (
    class_summary,
    due_time_summary,
    history_lines,
    late_summary,
    movement_summary,
    student_summary,
    total_change,
)
from autograder.errors import FairlabError
from autograder.gradebook import FILE, Record, open_record
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.history import history
from autograder.gradebook.late import (
    change_late_policy,
    grant_extension,
    late_policy,
    remove_extension,
    reset_late_policy,
)
from autograder.gradebook.movement import log_movements, totals_now
from autograder.gradebook.overrides import remove_override, set_override
from autograder.gradebook.sheet import PREVIOUS, synchronize
from autograder.gradebook.sheet.view import FILE as SHEET
from autograder.gradebook.students import Student, one_student, set_dropped
from autograder.gradebook.totals import standing_of, standings
from autograder.lms.class_sheet import ClassSheet


def refresh(
    folder: Path,
    rosters: Sequence[Path],
    discard_edits: bool,
    as_typed: bool,
    write_pages: Callable[[Record], None],
) -> None:
    listed = [ClassSheet(path).roster() for path in rosters]
    if discard_edits and not (folder / FILE).exists() and (folder / SHEET).exists():
        raise FairlabError(
            f"{folder / SHEET} has the only copy of this class's marks, so its edits cannot be "
            "given up. Mend the cells that are named when you run this without --discard-edits."
        )
    if discard_edits:
        with open_record(folder) as record:
            synchronize(record, read=False)
        print(f"The sheet with the edits is now {folder / PREVIOUS}")
    with opened(folder, as_typed=as_typed) as record:
        with record.transaction():
            before = totals_now(record)
            enrol(record, [], {}, listed)
            moved = log_movements(record, before, "by what a roster says")
        tell(movement_summary(moved))
        write_pages(record)
        tell(class_summary(record, standings(record)))


def show(folder: Path, who: str | None) -> None:
    with opened(folder) as record:
        student = None if who is None else one_student(record, who)
        if student:
            tell(student_summary(record, standing_of(record, student.id)))
        tell(history_lines(record, history(record, student), with_names=student is None))


def override(folder: Path, who: list[str], target: str, points: float | None, reason: str) -> None:
    """With no points, the override is removed."""
    with _changing(folder, who) as (record, students):
        for student in students:
            if points is None:
                remove_override(record, student.id, target)
            else:
                set_override(record, student.id, target, points, reason)


def extend(folder: Path, who: list[str], days: float, until: datetime | None, reason: str) -> None:
    """With neither days nor a time, the extension is removed."""
    with _changing(folder, who) as (record, students):
        for student in students:
            if days or until:
                grant_extension(record, student.id, reason, days, until)
            else:
                remove_extension(record, student.id)


def late(folder: Path, changes: dict[str, Any], reset: bool) -> None:
    with opened(folder) as record:
        with record.transaction():
            before, old = totals_now(record), late_policy(record)
            if reset:
                reset_late_policy(record)
            change_late_policy(record, **changes)
            moved = log_movements(record, before, "by a change of the late policy")
        policy, everyone = late_policy(record), standings(record)
        tell(late_summary(policy, everyone) + movement_summary(moved))
        tell(due_time_summary(old, policy, everyone))


def drop(folder: Path, who: list[str], dropped: bool) -> None:
    with opened(folder) as record, record.transaction():
        students = [one_student(record, text, with_dropped=True) for text in who]
        for student in students:
            set_dropped(record, student.id, dropped)
            print(f"{student.label} is {'dropped' if dropped else 'back in the class'}.")


@contextmanager
def _changing(folder: Path, who: list[str]) -> Iterator[tuple[Record, list[Student]]]:
    """Changes all of these students or none, and prints what became of their totals."""
    with opened(folder) as record:
        students = list({s.id: s for s in (one_student(record, text) for text in who)}.values())
        before = [standing_of(record, student.id) for student in students]
        with record.transaction():
            yield record, students
        changed = {student.id for student in students}
        for old in before:
            line = total_change(old, standing_of(record, old.student.id))
            group = old.submission.members if old.submission else ()
            others = ", ".join(member.label for member in group if member.id not in changed)
            unchanged = f" Nothing changed for the rest of the group: {others}." * bool(others)
            tell([f"{old.student.label}: total {line}.{unchanged}"])
