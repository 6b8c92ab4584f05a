"""The class's late policy, and the extensions and times that staff give to single students.

A lateness that staff type belongs to one attempt, and moves with the due time.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, check_time, checked_text
from autograder.gradebook.database import Record, among, stored_time, time_of
from autograder.lms.times import time_text
from autograder.runner.lateness import LatePolicy

MAX_DAYS = 366
_HIGHEST = {"grace_minutes": MAX_DAYS * 24 * 60, "percent_per_day": 100, "max_days": MAX_DAYS}
_COLUMNS = ("due", *_HIGHEST)


@dataclass(frozen=True)
class Extension:
    """More time for one student: a number of days, or a due time of their own."""

    id: int
    days: float = 0
    until: datetime | None = None
    reason: str = ""  # for staff only
    who: str = ""
    from_sheet: bool = False  # an LMS's sheet states it, and a later one may withdraw it

    def __str__(self) -> str:
        if self.until:
            return f"until {self.until:%Y-%m-%d %H:%M %z}"
        return "1 day" if self.days == 1 else f"{self.days:g} days"


def late_policy(record: Record) -> LatePolicy:
    """Return the course's late policy, with what staff set for this class in its place."""
    values = dict(record.rows("SELECT timezone, slip_days FROM unit")[0])
    for row in record.rows("SELECT * FROM late_policies ORDER BY source = 'class'"):
        values |= {name: row[name] for name in _COLUMNS if row[name] is not None}
    return LatePolicy.from_json(values)


def set_course_policy(record: Record, policy: LatePolicy) -> None:
    """Store the late policy that course.toml gives the unit."""
    values = policy.to_json()
    with record.transaction():
        record.put("late_policies", source="course", **{name: values[name] for name in _COLUMNS})


def change_late_policy(record: Record, **changes: Any) -> None:
    """Set fields of `LatePolicy` for this class alone, and leave the others as they are."""
    for name in changes.keys() & _HIGHEST.keys():
        check_points(changes[name], 0, _HIGHEST[name], name.replace("_", " ").capitalize())
    check_time(changes.get("due"))
    with record.transaction():
        if "due" in changes:
            due, policy = changes["due"], late_policy(record)
            changes["due"] = stored_time(due if due.tzinfo else policy.on_course_clock(due))
        old = dict(record.rows("SELECT * FROM late_policies WHERE source = 'class'")[0])
        if old | changes != old:
            record.put("late_policies", **old | changes)
            listed = ", ".join(f"{name} {value}" for name, value in changes.items())
            record.log(f"Set the late policy: {listed}.")


def reset_late_policy(record: Record) -> None:
    with record.transaction():
        record.put("late_policies", source="class")
        record.log("Went back to the course's late policy.")


def all_extensions(
    record: Record, students: Collection[int] | None = None
) -> dict[int, list[Extension]]:
    """Return each student's extensions: a sheet's first, then the staff's as they were given."""
    found = defaultdict(list)
    query = f"SELECT * FROM extensions WHERE {among('student', students)}"
    for row in record.rows(f"{query} ORDER BY from_sheet DESC, id"):
        details = (row["reason"], row["who"], bool(row["from_sheet"]))
        extension = Extension(row["id"], row["days"], time_of(row["until"]), *details)
        found[row["student"]].append(extension)
    return found


def grant_extension(
    record: Record,
    student: int,
    reason: str,
    days: float = 0,
    until: datetime | None = None,
    from_sheet: bool = False,
) -> bool:
    """Add an extension. Return False, and add none, if the student has the very same one."""
    check_points(days, 0, MAX_DAYS, "An extension's days")
    check_time(until)
    if bool(days) == bool(until):
        raise FairlabError("An extension takes either a number of days or a new due time.")
    policy = late_policy(record)
    until = until and policy.on_course_clock(until)
    if until and policy.due and until < policy.due:
        raise FairlabError(f"An extension cannot end before the due time, {time_text(policy.due)}.")
    new = Extension(0, days, until, checked_text(reason, "The reason"), "", from_sheet)
    with record.transaction():
        earlier = all_extensions(record, [student])[student]
        if any(replace(old, id=0, who="") == new for old in earlier):
            return False
        columns = {"days": days, "until": stored_time(until), "from_sheet": from_sheet}
        record.put("extensions", student=student, reason=new.reason, who=record.who, **columns)
        record.log(f"Granted an extension, {new}. {new.reason}".strip(), student)
    return True


def remove_extension(record: Record, student: int, extension: int | None = None) -> None:
    """Remove the student's extension that has this id, or else all of theirs."""
    with record.transaction():
        theirs = all_extensions(record, [student])[student]
        removed = [each for each in theirs if extension in (None, each.id)]
        if not removed:
            raise FairlabError("This student has no such extension.")
        for each in removed:
            record.run("DELETE FROM extensions WHERE id = ?", each.id)
            record.log(f"Removed an extension, {each}. {each.reason}".strip(), student)


def set_hand_in_time(
    record: Record, student: int, attempt: int, time: datetime | timedelta | None
) -> None:
    """Say when a student handed in an attempt, or how long after the class's due time.

    It replaces what the LMS says. None takes it back.
    """
    check_time(time)
    submitted = time if isinstance(time, datetime) else None
    seconds = time.total_seconds() if isinstance(time, timedelta) else None
    with record.transaction():
        record.run(
            "UPDATE attempt_students SET typed_submitted = ?, typed_seconds_late = ?, "
            "typed_late_after = ? WHERE student = ? AND attempt = ?",
            *(stored_time(submitted), seconds, stored_time(late_policy(record).due)),
            *(student, attempt),
        )
        what = f"to {time}" if submitted else f"to {time} after the due time"
        what = "back to the LMS's" if time is None else what
        record.log(f"Set the time of attempt {attempt} {what}.", student)


def set_excused(record: Record, student: int, excused: bool) -> None:
    """Excuse a student from any late penalty in this unit, or take that back."""
    with record.transaction():
        record.update("students", student, excused=excused)
        record.log("Lateness is excused." if excused else "Lateness counts again.", student)
