"""Which of a student's attempts counts, and how late it is.

The latest attempt counts. One that is refused, untouched or too late to earn anything replaces
nothing. Staff can choose another.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property

from autograder.errors import FairlabError
from autograder.gradebook.attempts import (
    Attempt,
    HandInTime,
    all_attempts,
    hand_in_time,
    in_order,
    students_of,
)
from autograder.gradebook.database import Record, among
from autograder.gradebook.late import (
    Extension,
    all_extensions,
    late_policy,
    set_excused,
    set_hand_in_time,
)
from autograder.gradebook.students import Student, all_students
from autograder.runner.lateness import LatePolicy
from autograder.runner.result import Status

EXCUSED = "excused"
# A stated lateness needs no real due time: any will do to count its days from.
_ANY_DUE_TIME = datetime(2000, 1, 1, tzinfo=UTC)


class Defect(StrEnum):
    """Why an attempt replaces no other. Where all have one, the first of these is the least."""

    TOO_LATE = "too_late"
    UNTOUCHED = "untouched"
    REFUSED = "refused"


@dataclass(frozen=True)
class Lateness:
    """How late an attempt is, past the student's own due time."""

    time: timedelta | None = None  # where it is known
    days: int | None = 0  # that have begun, before any slip days; None if that is unknown
    is_tagged: bool = False  # the LMS calls it late, and does not say by how much
    is_excused: bool = False

    def __str__(self) -> str:
        """Return hours, minutes and seconds, as Gradescope writes them."""
        if self.is_excused:
            return EXCUSED
        if self.is_tagged:
            return "late, days unknown"
        if self.time is None:
            return "unknown" if self.days is None else ""
        seconds = int(self.time.total_seconds())
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


@dataclass(frozen=True)
class SlipDays:
    """What `fairlab term` last worked out for one student in one unit."""

    available: int  # those that earlier units left
    days_late: int | None  # as it saw them
    waits_for: str = ""  # an earlier unit in which their lateness is unknown


@dataclass(frozen=True)
class Timeline:
    """One student's attempts, with all that bears on their times. It reads no database."""

    student: Student
    policy: LatePolicy
    attempts: tuple[Attempt, ...] = ()  # the oldest first
    extensions: tuple[Extension, ...] = ()
    typed_times: dict[int, HandInTime] = field(default_factory=dict)  # by attempt
    slip: SlipDays | None = None

    @cached_property
    def attempt(self) -> Attempt | None:
        """Return the attempt that counts, or None if the record has no work of theirs."""
        return self._best([attempt for attempt in self.attempts if attempt.has_files])

    @cached_property
    def lacking(self) -> Attempt | None:
        """Return an attempt that would count, had the download held its files."""
        best = self._best(list(self.attempts))
        return None if best is None or best.has_files else best

    @cached_property
    def lateness(self) -> Lateness:
        return self.lateness_of(self.attempt) if self.attempt else Lateness()

    @cached_property
    def slip_days(self) -> int:
        """Return the slip days spent here. None go on work that would still earn nothing."""
        if not (self.slip and self.attempt and self.uses_slip_days) or self.defect(self.attempt):
            return 0
        return min(self._slip_days_available, self.lateness.days or 0)

    @property
    def uses_slip_days(self) -> bool:
        return bool(self.policy.slip_days) and self.policy.costs_points

    @cached_property
    def days_at_stake(self) -> int | None:
        """Return the days late of the attempt that would count if no slip day were spent yet."""
        unspent = replace(self, slip=None)
        if unspent.attempt and unspent.defect(unspent.attempt) in (None, Defect.TOO_LATE):
            return unspent.lateness.days
        return 0

    def defect(self, attempt: Attempt) -> Defect | None:
        """Return why an attempt replaces no other, or None if it does."""
        if attempt.status is Status.REFUSED:
            return Defect.REFUSED
        if attempt.untouched:
            return Defect.UNTOUCHED
        days = max((self.lateness_of(attempt).days or 0) - self._slip_days_available, 0)
        return Defect.TOO_LATE if self.policy.percent_lost(days) == 100 else None

    def due(self, class_due: datetime | None) -> datetime | None:
        """Return the student's own due time.

        Standing extra days come first, and then each extension in turn: days add to the time so
        far, and a time replaces it if it is later.
        """
        clock = self.policy.on_course_clock
        due = class_due and clock(class_due) + timedelta(days=self.student.extra_days)
        for extension in self.extensions:
            if extension.until:
                due = max(clock(extension.until), due or clock(extension.until))
            elif due:
                due += timedelta(days=extension.days)
        return due

    def lateness_of(self, attempt: Attempt) -> Lateness:
        if self.student.excused:
            return Lateness(is_excused=True)
        time, policy = self.typed_times.get(attempt.id, attempt.time), self.policy
        if time.submitted and (due := self.due(policy.due)):
            return self._between(due, time.submitted)
        if time.late_by is not None:
            return self._stated(time.late_by, time.late_after)
        if attempt.tagged_late:
            return Lateness(days=None, is_tagged=True)
        is_unknown = attempt.tagged_late is None and policy.costs_points
        return Lateness(days=None if is_unknown else 0)

    def _stated(self, late_by: timedelta, late_after: datetime | None) -> Lateness:
        """Return a lateness that was stated against one due time, as it stands against today's."""
        class_due = self.policy.due or late_after
        if class_due is None:  # so an extension until some time has nothing to be measured from
            in_days = tuple(each for each in self.extensions if not each.until)
            return replace(self, extensions=in_days)._stated(late_by, _ANY_DUE_TIME)
        due = self.due(class_due) or class_due
        lateness = self._between(
            due, self.policy.on_course_clock(late_after or class_due) + late_by
        )
        # "On time" does not say how early, so it is no evidence against an earlier due time.
        return Lateness(days=None) if lateness.days and not late_by else lateness

    def _between(self, due: datetime, submitted: datetime) -> Lateness:
        policy = self.policy
        return Lateness(policy.time_late(due, submitted), policy.days_late(due, submitted))

    def _best(self, attempts: list[Attempt]) -> Attempt | None:
        if len(attempts) <= 1:
            return attempts[0] if attempts else None
        for attempt in attempts:
            if attempt.id == self.student.chosen_attempt:
                return attempt
        ranks = [None, *Defect]
        return min(reversed(attempts), key=lambda attempt: ranks.index(self.defect(attempt)))

    @property
    def _slip_days_available(self) -> int:
        whole_term = self.policy.slip_days
        return min(self.slip.available, whole_term) if self.slip else whole_term


def timelines(
    record: Record, only: Collection[int] | None = None, with_dropped: bool = False
) -> list[Timeline]:
    """Return the timelines of the class in order of name, or `only` of these students."""
    policy, extensions = late_policy(record), all_extensions(record, only)
    theirs = among("student", only)
    links = record.rows(f"SELECT * FROM attempt_students WHERE {theirs}")
    attempts = all_attempts(record, None if only is None else [row["attempt"] for row in links])
    own: dict[int, list[Attempt]] = defaultdict(list)
    typed: dict[int, dict[int, HandInTime]] = defaultdict(dict)
    for student, attempt, _, submitted, seconds, after in links:
        own[student].append(attempts[attempt])
        if submitted or seconds is not None:
            typed[student][attempt] = hand_in_time(submitted, seconds, after)
    slips = {
        student: SlipDays(*details)
        for student, *details in record.rows(f"SELECT * FROM slip_days WHERE {theirs}")
    }
    return [
        Timeline(
            student=student,
            policy=policy,
            attempts=tuple(in_order(own[student.id], policy)),
            extensions=tuple(extensions[student.id]),
            typed_times=typed[student.id],
            slip=slips.get(student.id),
        )
        for student in all_students(record, with_dropped, only)
    ]


def timeline_of(record: Record, student: int) -> Timeline:
    for timeline in timelines(record, [student], with_dropped=True):
        return timeline
    raise FairlabError(f"The class has no student number {student}.")


def counting_attempts(record: Record) -> dict[int, int]:
    """Return the id of the attempt that counts, for each student of the class who has one."""
    rows = record.rows(
        "SELECT student, min(attempt), count(*) FROM attempt_students "
        "JOIN students ON student = students.id JOIN attempts ON attempt = attempts.id "
        "WHERE NOT dropped AND digest != '' GROUP BY student"
    )
    # Most students have one attempt, and the class site asks at every answer.
    several = timelines(record, [student for student, _, count in rows if count > 1])
    chosen = {each.student.id: each.attempt.id for each in several if each.attempt}
    return {student: chosen.get(student, attempt) for student, attempt, _ in rows}


def choose_attempt(record: Record, student: int, attempt: int | None) -> None:
    """Make an attempt count for the student and all who share it. None goes back to the rule.

    It may be one that another member of their group handed in.
    """
    with record.transaction():
        record.run(
            "INSERT OR IGNORE INTO attempt_students (student, attempt, through_group) "
            "SELECT own.id, attempt, group_name FROM students AS own "
            "JOIN students AS mate USING (group_name) JOIN attempt_students ON student = mate.id "
            "WHERE own.id = ? AND attempt = ? AND group_name != ''",
            *(student, attempt),
        )
        timeline = timeline_of(record, student)
        usable = [each.id for each in timeline.attempts if each.has_files]
        if attempt is not None and attempt not in usable:
            choices = ", ".join(map(str, usable)) or "none"
            raise FairlabError(
                f"The record has no work of {timeline.student.label} as attempt {attempt}. "
                f"Their attempts: {choices}."
            )
        shared = attempt or timeline.student.chosen_attempt or 0
        what = f"Chose attempt {attempt}." if attempt else "The latest attempt counts again."
        for member in students_of(record, [shared])[shared]:
            record.update("students", member, chosen_attempt=attempt)
            record.log(what, member)


def set_lateness(record: Record, student: int, lateness: datetime | timedelta | str | None) -> None:
    """Settle the lateness of the attempt that counts.

    `lateness` is when it was handed in, how long after the class's due time, or `EXCUSED`.
    None takes back all that staff have said of the student's times.
    """
    with record.transaction():
        timeline = timeline_of(record, student)
        if timeline.student.excused != (lateness == EXCUSED):
            set_excused(record, student, lateness == EXCUSED)
        if lateness is None:
            for number in timeline.typed_times:
                set_hand_in_time(record, student, number, None)
        elif not isinstance(lateness, str):
            if timeline.attempt is None:
                raise FairlabError(f"The record has no work of {timeline.student.label}.")
            # A slip may have made a later attempt too late. Typing again corrects that one.
            later = timeline.attempts[timeline.attempts.index(timeline.attempt) :]
            typed = [each for each in later if each.id in timeline.typed_times]
            is_correction = typed and timeline.lateness.days is not None
            attempt = typed[-1] if is_correction else timeline.attempt
            set_hand_in_time(record, student, attempt.id, lateness)
