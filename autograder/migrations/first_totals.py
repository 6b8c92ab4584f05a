"""Keep each total of release 936d338 as it was, or hold it, where today's rules differ."""

import math
from dataclasses import replace
from datetime import timedelta
from typing import Any

from autograder.gradebook.adjustments import add_adjustment
from autograder.gradebook.database import Record
from autograder.gradebook.holds import hold
from autograder.gradebook.overrides import target_of
from autograder.gradebook.totals import StudentGrade, grades
from autograder.runner.lateness import DAY

KEPT_REASON = "Kept from before the questions' points changed."


def keep_totals(record: Record, earlier_points: dict[str, dict[str, Any]]) -> None:
    """Give each student their kept points as an adjustment, and hold a changed late penalty."""
    for grade in grades(record, with_dropped=True):
        student, policy = grade.student.id, grade.policy
        if grade.attempt is None or grade.code is None or "total" in grade.overrides:
            continue
        if kept := _kept_points(grade, earlier_points.get(str(student), {})):
            earned, days = grade.code + grade.written, grade.days_charged
            more_penalty = policy.penalty(earned + kept, days) - policy.penalty(earned, days)
            points = round(kept - more_penalty, 2)
            add_adjustment(record, student, points, KEPT_REASON, grade.attempt.id)
        old, new = _days_late(grade), grade.days_charged
        if policy.percent_lost(old) != policy.percent_lost(new):
            reason = (
                f"Their late days were {old} before the upgrade, and are {new} by today's rule, in "
                "which the due minute is on time and a day ends by the course's clock."
            )
            hold(record, student, reason)


def _kept_points(grade: StudentGrade, earlier: dict[str, Any]) -> float:
    """Return what --never-lower added to the sums, for questions whose points had changed."""
    if not grade.attempt or earlier.get("upload") != grade.attempt.digest:
        return 0
    lost = 0.0
    for name, before in earlier["held"].items():
        counts = grade.outline.worth(name)
        part = "written" if name in earlier["written"] else "score"
        if not (part in grade.overrides or (counts and target_of(name) in grade.overrides)):
            lost += before - ((grade.points[name] or 0) if counts else 0)
    return round(max(lost, 0), 2)


def _days_late(grade: StudentGrade) -> int:
    """Return the late days as they were: 24 hours each, counted to the second."""
    policy = replace(grade.policy, timezone="")
    time = replace(grade.timeline, policy=policy).lateness.time or timedelta()
    submitted = grade.attempt and grade.attempt.submitted
    for until in (each.until for each in grade.extensions if each.until):
        if submitted and not submitted.tzinfo:  # the kinder of the two clocks counted
            time = min(time, submitted.replace(tzinfo=until.tzinfo) - until)
    return 0 if time <= timedelta(minutes=policy.grace_minutes) else math.ceil(time / DAY)
