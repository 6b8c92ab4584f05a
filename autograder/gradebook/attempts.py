"""Attempts: each upload that the record has seen, and the order in which they were handed in."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.errors import FairlabError
from autograder.gradebook.database import Record, among, time_of
from autograder.runner.lateness import LatePolicy
from autograder.runner.notes import Note
from autograder.runner.result import Status


@dataclass(frozen=True)
class HandInTime:
    """When work was handed in: the time itself, or how long after a due time, or both."""

    submitted: datetime | None = None
    late_by: timedelta | None = None
    late_after: datetime | None = None  # the class's due time when `late_by` was stated


@dataclass(frozen=True)
class Attempt:
    """One upload of a student or a group, with the gist of its result."""

    id: int
    seen: int = 0  # its place in the order in which we saw them
    key: str = ""  # the folder of its results.json
    name: str = ""  # under which it came: a student's or a group's
    label: str = ""
    digest: str = ""  # of its files; empty if the LMS lists it and gave none
    layout: str = ""  # of the download that it came in
    lists_everyone: bool = False  # whether that download names all of a group
    serial: int | None = None  # its place in the LMS's own order
    time: HandInTime = HandInTime()
    time_is_from_roster: bool = False
    tagged_late: bool | None = None  # where the LMS says only whether it was late
    lms_score: float | None = None
    lms_status: str = ""
    feedback_path: str = ""  # where the LMS wants its page in a zip
    awaits_regrade: bool = False  # a run that changed the tests has not reached it
    status: Status = Status.GRADER_ERROR  # also before it is graded
    tests: str = ""  # the fingerprint of those that graded it
    untouched: bool = False
    problem: str = ""  # why it was refused, or how the grader failed
    notes: tuple[Note, ...] = ()

    @property
    def has_files(self) -> bool:
        return bool(self.digest)

    @property
    def submitted(self) -> datetime | None:
        return self.time.submitted


def all_attempts(record: Record, only: Collection[int] | None = None) -> dict[int, Attempt]:
    """Return the attempts by id: all of them, or `only` those with these ids."""
    rows = record.rows(f"SELECT * FROM attempts WHERE {among('id', only)}")
    return {row["id"]: _attempt(row) for row in rows}


def get_attempt(record: Record, attempt: int) -> Attempt:
    for found in all_attempts(record, [attempt]).values():
        return found
    raise FairlabError(f"The class has no attempt number {attempt}.")


def students_of(record: Record, attempts: Collection[int] | None = None) -> dict[int, list[int]]:
    """Return, for each attempt, the numbers of the students whose work it is."""
    found = defaultdict(list)
    query = f"SELECT attempt, student FROM attempt_students WHERE {among('attempt', attempts)}"
    for attempt, student in record.rows(query):
        found[attempt].append(student)
    return found


def in_order(attempts: Iterable[Attempt], policy: LatePolicy) -> list[Attempt]:
    """Return one student's attempts, the oldest first.

    They stand in the order in which we saw them, except that each goes before any that the LMS
    calls later. So work that came by email stays after all that was downloaded before it.
    """
    ordered: list[Attempt] = []
    for attempt in sorted(attempts, key=lambda each: each.seen):
        later = (i for i, other in enumerate(ordered) if _is_earlier(attempt, other, policy))
        ordered.insert(next(later, len(ordered)), attempt)
    return ordered


def hand_in_time(submitted: str | None, seconds: float | None, after: str | None) -> HandInTime:
    """Return the time that three columns of the record describe."""
    late_by = None if seconds is None else timedelta(seconds=seconds)
    return HandInTime(time_of(submitted), late_by, time_of(after))


def _is_earlier(first: Attempt, second: Attempt, policy: LatePolicy) -> bool:
    if first.layout == second.layout and first.serial is not None and second.serial is not None:
        return first.serial < second.serial
    if first.submitted and second.submitted:
        start, end = map(policy.on_course_clock, (first.submitted, second.submitted))
        return start.timestamp() < end.timestamp()
    return False


def _attempt(row: sqlite3.Row) -> Attempt:
    return Attempt(
        id=row["id"],
        seen=row["seen"],
        key=row["key"],
        name=row["name"],
        label=row["label"],
        digest=row["digest"],
        layout=row["layout"],
        lists_everyone=bool(row["lists_everyone"]),
        serial=row["serial"],
        time=hand_in_time(row["submitted"], row["seconds_late"], row["late_after"]),
        time_is_from_roster=bool(row["time_is_from_roster"]),
        tagged_late=None if row["tagged_late"] is None else bool(row["tagged_late"]),
        lms_score=row["lms_score"],
        lms_status=row["lms_status"],
        feedback_path=row["feedback_path"],
        awaits_regrade=bool(row["awaits_regrade"]),
        status=Status(row["status"]),
        tests=row["tests"],
        untouched=bool(row["untouched"]),
        problem=row["problem"],
        notes=tuple(map(Note.from_json, json.loads(row["notes"]))),
    )
