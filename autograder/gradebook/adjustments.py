"""Bonuses and deductions, which are added to a total after its late penalty."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record, among

MAX_POINTS = 10_000


@dataclass(frozen=True)
class Adjustment:
    id: int
    points: float  # below zero for a deduction
    reason: str  # the student reads it
    who: str = ""
    attempt: int | None = None  # if it lasts only while this one counts


def all_adjustments(
    record: Record, students: Collection[int] | None = None
) -> dict[int, list[Adjustment]]:
    """Return each student's adjustments, in the order in which they were given."""
    found = defaultdict(list)
    query = f"SELECT * FROM adjustments WHERE {among('student', students)} ORDER BY id"
    for number, student, *details in record.rows(query):
        found[student].append(Adjustment(number, *details))
    return found


def add_adjustment(
    record: Record, student: int, points: float, reason: str, attempt: int | None = None
) -> bool:
    """Add an adjustment. Return False, and add none, if the student has the very same one."""
    check_points(points, -MAX_POINTS, MAX_POINTS, "An adjustment")
    reason = checked_text(reason, "An adjustment's reason", required=True)
    with record.transaction():
        earlier = all_adjustments(record, [student])[student]
        if any((old.points, old.reason) == (points, reason) for old in earlier):
            return False
        columns = {"points": points, "reason": reason, "attempt": attempt}
        record.put("adjustments", student=student, who=record.who, **columns)
        record.log(f"Adjusted the total by {points:+g}: {reason}", student)
    return True


def remove_adjustment(record: Record, student: int, adjustment: int | None = None) -> None:
    """Remove the student's adjustment that has this id, or else all of theirs."""
    with record.transaction():
        theirs = all_adjustments(record, [student])[student]
        removed = [each for each in theirs if adjustment in (None, each.id)]
        if not removed:
            raise FairlabError("This student has no such adjustment.")
        for each in removed:
            record.run("DELETE FROM adjustments WHERE id = ?", each.id)
            record.log(f"Removed an adjustment of {each.points:+g}: {each.reason}", student)
