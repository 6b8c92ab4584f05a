"""The class's late policy, extensions, and how late each student was."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.database import Record, time_of
from autograder.gradebook.students import Student
from autograder.gradebook.submissions import Submission
from autograder.lms.times import between, read_duration, time_text
from autograder.runner.lateness import LatePolicy

MAX_DAYS = 366
EXCUSED = "excused"
_HIGHEST = {"grace_minutes": MAX_DAYS * 24 * 60, "percent_per_day": 100, "max_days": MAX_DAYS}


@dataclass(frozen=True)
class Extension:
    days: float  # added to the due time
    until: datetime | None  # or a due time of their own
    reason: str  # for staff only
    who: str

    def __str__(self) -> str:
        if self.until:
            return f"until {self.until:%Y-%m-%d %H:%M %z}"
        return f"{self.days:g} day{'s' * (self.days != 1)}"


@dataclass(frozen=True)
class Lateness:
    time: timedelta | None = None  # past their own due time, where that is known
    days: int | None = 0  # that count against them; None where that is unknown
    doubt: str = ""  # why it is unknown
    is_tagged: bool = False  # the LMS calls it late, and says no more

    def __str__(self) -> str:
        """Hours, minutes and seconds, as Gradescope writes them."""
        if self.time is None:
            return "late, days unknown" if self.is_tagged else "unknown" * (self.days is None)
        seconds = int(self.time.total_seconds())
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def late_policy(record: Record) -> LatePolicy:
    """The course's policy, under what was set for this class."""
    return LatePolicy.from_json(record.outline.late | record.setting("late", {}))


def policy_text(policy: LatePolicy) -> str:
    limit = "" if policy.max_days is None else f" After {policy.max_days} days, work earns nothing."
    return (
        f"Due: {time_text(policy.due) or 'not set'}. Grace: {policy.grace_minutes:g} minutes. "
        f"Penalty: {policy.percent_per_day:g}% a day.{limit}"
    )


def policy_change(old: LatePolicy, new: LatePolicy) -> list[str]:
    """What staff should be told, if the two differ for this class."""
    before, after = policy_text(old), policy_text(new)
    return [f"The late policy has changed.\n  Before: {before}\n  Now: {after}"] * (before != after)


def change_late_policy(record: Record, **changes: Any) -> None:
    """Takes fields of `LatePolicy`, and leaves the others as they are."""
    for name in changes.keys() & _HIGHEST.keys():
        check_points(changes[name] or 0, 0, _HIGHEST[name], name.replace("_", " ").capitalize())
    if changes.get("due"):
        changes["due"] = with_offset(changes["due"])
    stored = {k: v for k, v in LatePolicy(**changes).to_json().items() if k in changes}
    with record.transaction():
        old = record.setting("late", {})
        if old | stored != old:
            record.set("late", old | stored)
            record.log(f"Set the late policy: {', '.join(f'{k} {v}' for k, v in stored.items())}.")


def reset_late_policy(record: Record) -> None:
    with record.transaction():
        record.set("late", {})
        record.log("Went back to the course's late policy.")


def all_extensions(record: Record) -> dict[int, Extension]:
    """By student."""
    return {
        row["student"]: Extension(row["days"], time_of(row["until"]), row["reason"], row["who"])
        for row in record.rows("SELECT * FROM extensions")
    }


def grant_extension(
    record: Record, student: int, reason: str, days: float = 0, until: datetime | None = None
) -> None:
    """Either more days or a due time of their own, in place of any earlier extension."""
    check_points(days, 0, MAX_DAYS, "An extension's days")
    if bool(days) == bool(until):
        raise FairlabError("An extension takes either a number of days or a new due time.")
    due = late_policy(record).due
    if until and due and not until.tzinfo and not _is_one_zone(with_offset(until), due):
        until = until.replace(tzinfo=due.tzinfo)  # this machine is not where the class is
    until = until and with_offset(until)
    if until and due and until < due:
        raise FairlabError(f"An extension cannot end before the due time, {time_text(due)}.")
    extension = Extension(days, until, checked_text(reason, "The reason"), record.who)
    with record.transaction():
        stored = vars(extension) | {"until": until and until.isoformat()}
        record.put("extensions", student=student, **stored)
        record.log(f"Granted an extension, {extension}. {extension.reason}".strip(), student)


def remove_extension(record: Record, student: int) -> None:
    with record.transaction():
        if student not in all_extensions(record):
            raise FairlabError("This student has no extension.")
        record.run("DELETE FROM extensions WHERE student = ?", student)
        record.log("Removed the extension.", student)


def with_offset(time: datetime) -> datetime:
    """A time with no offset from UTC is this machine's local time."""
    return time if time.tzinfo else time.astimezone()


def lateness_of(
    student: Student, submission: Submission | None, extension: Extension | None, policy: LatePolicy
) -> Lateness:
    typed = student.typed.get("lateness", "")
    if submission is None or typed.lower() == EXCUSED:
        return Lateness()
    if typed:
        if (time := read_duration(typed)) is None:
            return Lateness(None, None, f"The typed lateness `{typed}` is not a length of time.")
        submission = replace(submission, submitted=None, stated_lateness=time)
    time = _past_due(submission, extension, policy)
    if time is not None:
        time = max(time, timedelta())
        return Lateness(time, policy.days_late(time))
    if submission.tagged_late:
        return Lateness(None, None, "The LMS calls it late, and does not say by how much.", True)
    if submission.tagged_late is None and policy.costs_points:
        cause = "No due time is set." if submission.submitted else "It has no time of handing in."
        return Lateness(None, None, cause)
    return Lateness()


def _past_due(
    submission: Submission, extension: Extension | None, policy: LatePolicy
) -> timedelta | None:
    submitted, time = submission.submitted, submission.stated_lateness
    if submitted and policy.due:
        time = between(policy.due, submitted)
    if extension is None:
        return time
    if extension.until is None:
        return None if time is None else time - timedelta(days=extension.days)
    until = max(extension.until, policy.due or extension.until)  # the class may since have got more
    if submitted:
        return min(between(each, submitted) for each in _by_the_lms_clock(until, policy.due))
    return time - (until - policy.due) if time and policy.due else time


def _by_the_lms_clock(until: datetime, due: datetime | None) -> list[datetime]:
    """That is the due time's clock, which may since have moved by an hour."""
    if due is None:
        return [until]
    return [until.astimezone(due.tzinfo), *([until] if _is_one_zone(until, due) else [])]


def _is_one_zone(first: datetime, second: datetime) -> bool:
    """But for summer time."""
    return abs(first.replace(tzinfo=second.tzinfo) - first) <= timedelta(hours=1)
