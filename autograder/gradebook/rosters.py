"""Take what a roster or an LMS's sheet says: students, sections, groups, extensions and times.

A later Moodle worksheet can withdraw the extensions of an earlier one.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from autograder.gradebook.attempts import Attempt
from autograder.gradebook.checks import storable
from autograder.gradebook.counting import Timeline, timelines
from autograder.gradebook.database import Record, among, stored_time
from autograder.gradebook.late import all_extensions, grant_extension, late_policy, remove_extension
from autograder.gradebook.people import enrol, follow_enrolment
from autograder.gradebook.students import Student, all_students, plain
from autograder.lms.model import Roster, RosterRow
from autograder.lms.times import time_text

SHEET_REASON = "From the LMS's sheet."
_ROUNDING = timedelta(minutes=1)  # a sheet may leave out the seconds


class NewsKind(StrEnum):
    GROUP = "group"  # detail: their new group
    EXTENSION = "extension"  # detail: their new due time
    EXTENSION_WITHDRAWN = "extension_withdrawn"
    HAND_IN = "hand_in"  # of work that the record lacks; detail: its time, if known
    TIME = "time"  # of an attempt that had none; detail: the time or the lateness
    TIME_CORRECTED = "time_corrected"
    TIME_IGNORED = "time_ignored"  # since the download has its own
    EXTRA_DAYS = "extra_days"
    DRAFT = "draft"  # the LMS calls the graded work a draft
    NOT_LISTED = "not_listed"  # an earlier roster had them


# What a sheet may say that would change a total.
BEARS_ON_TOTALS = {
    NewsKind.GROUP,
    NewsKind.EXTENSION,
    NewsKind.EXTENSION_WITHDRAWN,
    NewsKind.HAND_IN,
    NewsKind.TIME,
    NewsKind.TIME_CORRECTED,
}


@dataclass(frozen=True)
class News:
    """Something that a roster says of a student, and that the record did not have."""

    kind: NewsKind
    student: Student
    detail: str = ""


def take_rosters(record: Record, rosters: Sequence[Roster]) -> list[News]:
    """Take all that these rosters say, where no download comes with them."""
    with record.transaction():
        return take_students(record, rosters) + take_hand_ins(record, rosters)


def roster_news(record: Record, roster: Roster) -> list[News]:
    """Return the hand-ins, groups and extensions that only the sheet has, and change nothing."""
    with record.trial():
        news = [each for each in take_rosters(record, [roster]) if each.kind in BEARS_ON_TOTALS]
    if not late_policy(record).costs_points:
        news = [each for each in news if each.kind is not NewsKind.TIME]
    return news


def take_course_roster(record: Record, roster: Roster) -> list[News]:
    """Take the course's students, with their sections and standing extra days."""
    with record.transaction():
        numbers = enrol(record, [row.person for row in roster.rows], from_roster=True)
        news = _take_details(record, roster, numbers, is_of_course=True)
        query = f"SELECT id FROM students WHERE on_course_roster AND NOT {among('id', numbers)}"
        news += _not_listed(record, query)
        record.run(f"UPDATE students SET on_course_roster = 1 WHERE {among('id', numbers)}")
        follow_enrolment(record)
    return news


def take_students(record: Record, rosters: Sequence[Roster]) -> list[News]:
    """Take the students, groups and extensions of these rosters, before any download."""
    news, listed = [], set()
    with record.transaction():
        for roster in rosters:
            numbers = enrol(record, [row.person for row in roster.rows], from_roster=True)
            news += _take_details(record, roster, numbers, is_of_course=False)
            listed |= set(numbers)
        if rosters:
            query = f"SELECT id FROM students WHERE on_roster AND NOT {among('id', listed)}"
            news += _not_listed(record, query)
            follow_enrolment(record)
    return news


def take_hand_ins(
    record: Record, rosters: Sequence[Roster], downloaded: Collection[int] = ()
) -> list[News]:
    """Take who handed in and when. `downloaded` are the attempts that came with these rosters."""
    news = []
    with record.transaction():
        for roster in rosters:
            numbers = enrol(record, [row.person for row in roster.rows], from_roster=True)
            everyone = {each.student.id: each for each in timelines(record, numbers)}
            by_attempt = defaultdict(list)
            for number, row in zip(numbers, roster.rows, strict=True):
                if timeline := everyone.get(number):
                    attempt = _attempt_meant(timeline, row, roster, downloaded)
                    news += _take_status(record, timeline, row, roster, attempt)
                    by_attempt[attempt].append((timeline, row))
            for attempt, rows in by_attempt.items():
                news += _take_time(record, attempt, rows, roster) if attempt else []
    return news


def _take_details(
    record: Record, roster: Roster, numbers: list[int], is_of_course: bool
) -> list[News]:
    students = {student.id: student for student in all_students(record, with_dropped=True)}
    spellings = {plain(student.group_name): student.group_name for student in students.values()}
    news = []
    for number, row in zip(numbers, roster.rows, strict=True):
        student, columns = students[number], dict[str, object](on_roster=True)
        if row.section and (is_of_course or not (student.on_course_roster and student.section)):
            columns["section"] = storable(row.section)
        days = (row.extra_days or 0) if is_of_course else row.extra_days
        if days not in (None, student.extra_days):
            columns["extra_days"] = days
            record.log(f"A roster gives them {days:g} standing extra days.", number)
            news.append(News(NewsKind.EXTRA_DAYS, student, f"{days:g}"))
        # A group that may be a section does not replace one from a roster of groups.
        is_surer = student.group_name and not student.group_may_be_section
        if roster.states_groups and not (roster.groups_may_be_sections and is_surer):
            group = spellings.setdefault(plain(row.group), storable(row.group))
            columns |= {"group_name": group, "group_may_be_section": roster.groups_may_be_sections}
            if group != student.group_name:
                record.log(f"A roster puts them in the group: {group or 'none'}", number)
                news.append(News(NewsKind.GROUP, student, group))
        record.update("students", number, **columns)
    if roster.states_due_times:
        news += _take_due_times(record, roster, [students[number] for number in numbers])
    return news


def _take_due_times(record: Record, roster: Roster, students: list[Student]) -> list[News]:
    """Store each due time that is later than the class's, in place of an earlier sheet's."""
    policy, extensions, news = late_policy(record), all_extensions(record), []
    for student, row in zip(students, roster.rows, strict=True):
        due = row.due and policy.on_course_clock(row.due)
        if due and policy.due and due <= policy.due:
            due = None
        old = next((each for each in extensions[student.id] if each.from_sheet), None)
        if _instant(old.until if old else None) == _instant(due):
            continue
        if old:
            remove_extension(record, student.id, old.id)
        if due:
            grant_extension(record, student.id, SHEET_REASON, until=due, from_sheet=True)
        kind = NewsKind.EXTENSION if due else NewsKind.EXTENSION_WITHDRAWN
        news.append(News(kind, student, time_text(due)))
    return news


def _not_listed(record: Record, query: str) -> list[News]:
    students = all_students(record, only=[row[0] for row in record.rows(query)])
    return [News(NewsKind.NOT_LISTED, student) for student in students]


def _attempt_meant(
    timeline: Timeline, row: RosterRow, roster: Roster, downloaded: Collection[int]
) -> Attempt | None:
    """Return the attempt that has the row's time, or else the latest that the sheet could mean."""

    def fit(attempt: Attempt) -> tuple[bool, ...]:
        gap = _gap(timeline, attempt, row)
        is_from_lms = bool(roster.lms) and attempt.layout != "folder"
        return gap is not None and abs(gap) < _ROUNDING, attempt.id in downloaded, is_from_lms

    attempts = [attempt for attempt in timeline.attempts if attempt.has_files]
    return max(reversed(attempts), key=fit, default=None)


def _take_status(
    record: Record, timeline: Timeline, row: RosterRow, roster: Roster, attempt: Attempt | None
) -> list[News]:
    """Store whether the student handed in, and the time of any work that the record lacks."""
    student, news = timeline.student, []
    handed_in = True if row.handed_in is None and row.submitted else row.handed_in
    if handed_in is None:
        return []
    gaps = [_gap(timeline, each, row) for each in timeline.attempts if each.has_files]
    is_later = bool(roster.lms and attempt and attempt.submitted and row.submitted) and all(
        gap is None or gap >= _ROUNDING for gap in gaps
    )
    awaited = student.awaited_time if handed_in else None
    if handed_in and (is_later or attempt is None):
        awaited = row.submitted or awaited
        if not student.handed_in or _instant(awaited) != _instant(student.awaited_time):
            news.append(News(NewsKind.HAND_IN, student, time_text(awaited)))
    record.update("students", student.id, handed_in=handed_in, awaited_time=stored_time(awaited))
    if row.is_draft and attempt:
        news.append(News(NewsKind.DRAFT, student))
    return news


def _take_time(
    record: Record, attempt: Attempt, rows: list[tuple[Timeline, RosterRow]], roster: Roster
) -> list[News]:
    """Give an attempt the latest time of its students' rows.

    A roster that was typed corrects an earlier roster. Nothing replaces a download's own time.
    """
    timeline, news = rows[0][0], []
    student, policy = timeline.student, timeline.policy
    timed = [row for _, row in rows if row.submitted and row.handed_in is not False]
    row = max(
        timed, key=lambda r: policy.on_course_clock(r.submitted or datetime.min), default=None
    )
    gap = _gap(timeline, attempt, row) if row else None
    is_other_time = gap is not None and abs(gap) >= _ROUNDING
    if row and (gap is None or (is_other_time and attempt.time_is_from_roster and not roster.lms)):
        time = stored_time(row.submitted)
        record.update("attempts", attempt.id, submitted=time, time_is_from_roster=True)
        record.log(f"A roster gives it the time {time_text(row.submitted)}.", None, attempt.id)
        kind = NewsKind.TIME if gap is None else NewsKind.TIME_CORRECTED
        news.append(News(kind, student, time_text(row.submitted)))
    elif is_other_time:  # the row is about another hand-in, and so is its lateness
        return [] if roster.lms else [News(NewsKind.TIME_IGNORED, student)]
    late_by = max((r.lateness for _, r in rows if r.lateness is not None), default=None)
    if late_by is not None and late_by != attempt.time.late_by:
        seconds, due = late_by.total_seconds(), stored_time(policy.due)
        record.update("attempts", attempt.id, seconds_late=seconds, late_after=due)
        if not (policy.due and (attempt.submitted or row)):  # or else the time decides
            kind = NewsKind.TIME if attempt.time.late_by is None else NewsKind.TIME_CORRECTED
            news.append(News(kind, student, f"{late_by} late"))
    return news


def _gap(timeline: Timeline, attempt: Attempt, row: RosterRow) -> timedelta | None:
    """Return how much later the row's time is than the attempt's, if both have one."""
    if not (attempt.submitted and row.submitted):
        return None
    clock = timeline.policy.on_course_clock
    return clock(row.submitted) - clock(attempt.submitted)


def _instant(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
