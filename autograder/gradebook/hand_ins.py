"""What a roster or Moodle's worksheet says of when each student handed in."""

import re
from collections import defaultdict
from datetime import datetime, timedelta

from autograder.errors import FairlabError
from autograder.gradebook.database import Record
from autograder.gradebook.late import (
    Lateness,
    all_extensions,
    grant_extension,
    late_policy,
    with_offset,
)
from autograder.gradebook.sources import all_sources
from autograder.gradebook.students import get_student
from autograder.gradebook.submissions import Submission, get_submission
from autograder.lms.entries import Listed, Notes, RosterRow
from autograder.lms.times import between, read_time, time_text

_ROUNDING = timedelta(minutes=1)  # a sheet may leave out the seconds
_EXTENSION = re.compile(r"Extension granted until:? *(.*?)(?: [-\u2013] |$)")
_REASON = "From Moodle's worksheet."


def time_after(row: RosterRow, work: Submission) -> timedelta:
    """How much later the row's time is than the upload's. Zero if either has none."""
    if not (row.submitted and work.submitted):
        return timedelta()
    time = _between(work.submitted, row.submitted)
    return time if abs(time) >= _ROUNDING else timedelta()


def take_times(record: Record, listed: Listed) -> Notes:
    """They replace an earlier roster's, but not a download's own. A group has its latest."""
    rows: dict[int, list[RosterRow]] = defaultdict(list)
    absent = []
    for number, row in listed:
        student = get_student(record, number)
        if student.submission:
            rows[student.submission].append(row)
        elif row.submitted and not row.denies_upload:
            absent.append(f"{student.label}: {time_text(row.submitted)}")
    sources = all_sources(record) if rows else {}
    changed, ignored = [], []
    for submission, said in rows.items():
        work = get_submission(record, submission)
        times = (row.submitted for row in said if row.submitted)
        time = max(times, key=lambda time: _between(datetime(2000, 1, 1), time), default=None)
        lateness = max(
            (r.stated_lateness for r in said if r.stated_lateness is not None), default=None
        )
        if time is None and lateness is None:
            continue
        names = "; ".join(student.label for student in work.members)
        if sources[submission].has_time:
            if any(time_after(row, work) for row in said):
                ignored.append(f"{names}: {time_text(work.submitted)}, not {time_text(time)}")
            time = work.submitted
        elif work.submitted or work.stated_lateness is not None:
            old, new = _text(work.submitted, work.stated_lateness), _text(time, lateness)
            if old != new:
                changed.append(f"{names}: {old} -> {new}")
                record.log(f"A roster changed its time from {old} to {new}.", None, submission)
        record.run(
            "UPDATE submissions SET submitted = ?, seconds_late = coalesce(?, seconds_late) "
            "WHERE id = ?",
            time and time.isoformat(),
            None if lateness is None else lateness.total_seconds(),
            submission,
        )
    return {
        "The roster changed their time. If they handed in again, grade a fresh download": changed,
        "The roster has another time than the download, whose time stands": ignored,
        "The roster says that they handed in, but there is no upload of theirs": absent,
    }


def take_statuses(record: Record, listed: Listed) -> Notes:
    """Moodle's extensions are taken, unless staff have given the student one in fairlab."""
    extensions = all_extensions(record)
    taken, left, drafts, withdrawn = [], [], [], []
    for number, row in listed:
        if not row.status:
            continue
        student, old = get_student(record, number), extensions.get(number)
        if student.submission and row.status.startswith("Draft"):
            drafts.append(student.label)
        if not (found := _EXTENSION.search(row.status)):
            if old and old.reason == _REASON:  # this worksheet may be the older one
                withdrawn.append(f"{student.label}: {old}")
            continue
        line = f"{student.label}: until {found[1]}"
        try:
            until, due = read_time(found[1]), late_policy(record).due
            until = due + between(due, until) if due else with_offset(until)
            if old and old.until == until:
                continue
            if old and old.reason != _REASON:
                left.append(f"{line}. Their extension in fairlab stands: {old}")
            else:
                grant_extension(record, number, _REASON, until=until)
                taken.append(line)
        except (ValueError, FairlabError) as error:
            left.append(f"{line}: {error}")
    return {
        "Extensions taken from the worksheet": taken,
        "Extensions in the worksheet that were NOT taken. `fairlab extend` gives one": left,
        "Extensions that still count, though this worksheet lacks them. If they were withdrawn, "
        "run `fairlab extend --remove`": withdrawn,
        "Graded, though Moodle calls their upload a draft": drafts,
    }


def _between(start: datetime, end: datetime) -> timedelta:
    """If just one has an offset from UTC, the other is read by the same clock."""
    return between(start, end) if start.tzinfo else -between(end, start)


def _text(time: datetime | None, lateness: timedelta | None) -> str:
    return time_text(time) or f"{Lateness(lateness)} late"
