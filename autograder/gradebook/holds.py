"""Why a total may be wrong. A held total is blank, and stays out of exports and feedback."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from autograder.errors import FairlabError
from autograder.gradebook.checks import checked_text
from autograder.gradebook.counting import Defect, Timeline
from autograder.gradebook.database import Record, among
from autograder.gradebook.students import Student, all_students
from autograder.lms.times import time_text


class HoldKind(StrEnum):
    BY_STAFF = "by_staff"  # detail: their reason
    NOT_GRADED = "not_graded"  # grading failed or did not finish; detail: the cause, if known
    UNGRADED_QUESTIONS = "ungraded_questions"  # they joined the unit later; detail: their names
    DOUBTFUL_RESULT = "doubtful_result"  # detail: the grader's note
    OLDER_NOTEBOOK = "older_notebook"  # it lacks a required question; detail: the grader's note
    OTHER_DATASET = "other_dataset"  # the findings lack their code; detail: the grader's note
    OTHER_ID = "other_id"  # the id in the notebook is none of the group's; detail: that id
    SHARED_ID = "shared_id"  # the upload of `others` has the same id; detail: that id
    UNKNOWN_LATENESS = "unknown_lateness"
    NO_DUE_TIME = "no_due_time"
    SLIP_DAYS = "slip_days"  # `fairlab term` has not seen this lateness; detail: the days
    EARLIER_LATENESS = "earlier_lateness"  # detail: the earlier unit in which it is unknown
    MISSING_WORK = "missing_work"  # the LMS has work that we lack; detail: its time, if known
    POSSIBLE_MATCH = "possible_match"  # they may be the same student as one of `others`
    NOT_ON_ROSTER = "not_on_roster"  # the work may be that of one of `others`, who have none
    UNCLAIMED_WORK = "unclaimed_work"  # they have no work, and that of `others` may be theirs
    UNKNOWN_GROUP = "unknown_group"  # they have no work, and that of `others` may be a group's
    GROUP_WORK = "group_work"  # they have no work, and `others` of their group have several


# These leave no total to release.
UNSCORED = {HoldKind.NOT_GRADED, HoldKind.UNGRADED_QUESTIONS}
# An override of the findings' points settles these.
ABOUT_FINDINGS = {HoldKind.OTHER_DATASET, HoldKind.OTHER_ID, HoldKind.SHARED_ID}
# An override of the total does not say whose total it is.
OUTLAST_OVERRIDE = {HoldKind.BY_STAFF, HoldKind.POSSIBLE_MATCH, HoldKind.NOT_ON_ROSTER}


@dataclass(frozen=True)
class Hold:
    """One reason to hold a total. `wording` has its sentence and the command that settles it."""

    kind: HoldKind
    detail: str = ""
    attempt: int | None = None
    others: tuple[Student, ...] = ()

    @property
    def evidence(self) -> str:
        """Return what a release applies to. The same doubt about other work is held anew."""
        return f"{self.attempt or ''}:{self.detail}"


def timeline_holds(timeline: Timeline) -> Iterator[Hold]:
    """Yield the doubts about whether we have a student's work, and about how late it was."""
    student, attempt, policy = timeline.student, timeline.attempt, timeline.policy
    if timeline.lacking:
        yield Hold(
            HoldKind.MISSING_WORK, time_text(timeline.lacking.submitted), timeline.lacking.id
        )
    elif student.awaited_time or (student.handed_in and attempt is None):
        yield Hold(HoldKind.MISSING_WORK, time_text(student.awaited_time))
    if attempt is None or not policy.costs_points:
        return
    if timeline.defect(attempt) in (Defect.REFUSED, Defect.UNTOUCHED):
        return  # it earns nothing, however late
    if timeline.lateness.days is None:
        lacks_only_due = attempt.submitted and not policy.due
        kind = HoldKind.NO_DUE_TIME if lacks_only_due else HoldKind.UNKNOWN_LATENESS
        yield Hold(kind, attempt=attempt.id)
    elif timeline.uses_slip_days and (days := timeline.days_at_stake):
        if timeline.slip is None or timeline.slip.days_late != days:
            yield Hold(HoldKind.SLIP_DAYS, str(days), attempt.id)
        elif timeline.slip.waits_for:
            yield Hold(HoldKind.EARLIER_LATENESS, timeline.slip.waits_for, attempt.id)


def class_holds(record: Record) -> dict[int, list[Hold]]:
    """Return, by student, the staff's own holds and the doubts about whose work is whose."""
    found = defaultdict(list)
    for student, reason in record.rows("SELECT student, reason FROM staff_holds ORDER BY rowid"):
        found[student].append(Hold(HoldKind.BY_STAFF, reason))
    doubts = [*_possible_matches(record), *_unclaimed_work(record), *_group_work(record)]
    doubts += _unknown_groups(record)
    named = all_students(record, only={other for _, _, others in doubts for other in others})
    students = {student.id: student for student in named}
    for student, kind, others in doubts:
        if present := tuple(students[other] for other in others if other in students):
            found[student].append(Hold(kind, others=present))
    return found


def all_releases(
    record: Record, students: Collection[int] | None = None
) -> dict[int, set[tuple[str, str]]]:
    """Return the kind and the evidence of each hold that staff have released, by student."""
    found = defaultdict(set)
    query = f"SELECT student, kind, evidence FROM releases WHERE {among('student', students)}"
    for student, kind, evidence in record.rows(query):
        found[student].add((kind, evidence))
    return found


def hold(record: Record, student: int, reason: str) -> None:
    """Hold a student's total until staff release it. Students never read the reason."""
    reason = checked_text(reason, "A hold's reason", required=True)
    with record.transaction():
        record.put("staff_holds", student=student, reason=reason, who=record.who)
        record.log(f"Held the total: {reason}", student)


def release(record: Record, student: int, holds: Iterable[Hold]) -> None:
    """Accept a student's total in spite of `holds`, which come from their grade.

    Where staff hold the total, only that hold is lifted, so that no other goes unseen.
    """
    holds = list(holds)
    by_staff = [each for each in holds if each.kind is HoldKind.BY_STAFF]
    if not by_staff and any(each.kind in UNSCORED for each in holds):
        raise FairlabError(
            "There is no total to release, since the work is not wholly graded. Run grade-class, "
            "or set the points with `fairlab override`."
        )
    with record.transaction():
        for each in by_staff or holds:
            if each.kind is HoldKind.BY_STAFF:
                query = "DELETE FROM staff_holds WHERE student = ? AND reason = ?"
                record.run(query, student, each.detail)
            elif each.kind is HoldKind.POSSIBLE_MATCH:
                record.run("DELETE FROM possible_matches WHERE ? IN (student, other)", student)
                _accept(record, student, Hold(HoldKind.NOT_ON_ROSTER))
            else:
                _accept(record, student, each)
            record.log(f"Released a hold: {each.kind.replace('_', ' ')}.", student)


def _accept(record: Record, student: int, held: Hold) -> None:
    record.put("releases", student=student, kind=held.kind, evidence=held.evidence)


_Doubt = tuple[int, HoldKind, list[int]]  # a student, why they are held, and who else it concerns
_WITH_WORK = """
SELECT student FROM attempt_students JOIN attempts ON attempt = attempts.id
WHERE digest != '' AND status != 'refused' AND NOT untouched
"""
_MAX_NAMED = 5  # of the students whose an upload may be


def _possible_matches(record: Record) -> Iterator[_Doubt]:
    others = defaultdict(list)
    for student, other in record.rows("SELECT student, other FROM possible_matches"):
        others[student].append(other)
        others[other].append(student)
    for student, candidates in others.items():
        yield student, HoldKind.POSSIBLE_MATCH, candidates


def _unclaimed_work(record: Record) -> Iterator[_Doubt]:
    """Pair work from someone on no roster with the students on a roster who have none."""
    unclaimed = record.rows(
        f"SELECT id FROM students WHERE NOT on_roster AND NOT dropped AND id IN ({_WITH_WORK}) "
        "AND id NOT IN (SELECT student FROM releases WHERE kind = ?)",
        HoldKind.NOT_ON_ROSTER,
    )
    absent = unclaimed and record.rows(
        "SELECT id, handed_in FROM students WHERE on_roster AND NOT dropped "
        f"AND id NOT IN ({_WITH_WORK})"
    )
    if not absent:
        return
    for (student,) in unclaimed:
        yield student, HoldKind.NOT_ON_ROSTER, [row["id"] for row in absent[:_MAX_NAMED]]
    for student, handed_in in absent:
        if handed_in != 0:  # or else the LMS says that they handed in nothing
            yield student, HoldKind.UNCLAIMED_WORK, [row["id"] for row in unclaimed[:_MAX_NAMED]]


def _group_work(record: Record) -> Iterator[_Doubt]:
    """Find the members who have no work, though their group has."""
    members = record.rows(
        f"SELECT id, group_name, id IN ({_WITH_WORK}) FROM students "
        "WHERE group_name != '' AND NOT group_may_be_section AND NOT dropped"
    )
    with_work = defaultdict(list)
    for student, group, has_work in members:
        if has_work:
            with_work[group].append(student)
    for student, group, has_work in members:
        if not has_work and with_work[group]:
            yield student, HoldKind.GROUP_WORK, with_work[group]


def _unknown_groups(record: Record) -> Iterator[_Doubt]:
    """Find those with no work and no group, if an upload has the name of a group on no roster."""
    ungrouped = "FROM students WHERE group_name = '' AND NOT dropped"
    uploaders = record.rows(
        f"SELECT id {ungrouped} AND may_stand_for_group AND id IN ({_WITH_WORK})"
    )
    query = f"SELECT id {ungrouped} AND handed_in IS NOT 0 AND id NOT IN ({_WITH_WORK})"
    for (student,) in record.rows(query) if uploaders else ():
        yield student, HoldKind.UNKNOWN_GROUP, [row["id"] for row in uploaders[:_MAX_NAMED]]
