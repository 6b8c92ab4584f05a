"""The sentences for holds, notices and the late policy, which commands and pages share."""

import shlex
from pathlib import Path

from autograder.gradebook.counting import Defect
from autograder.gradebook.holds import Hold, HoldKind
from autograder.gradebook.notices import Notice, NoticeKind
from autograder.gradebook.students import Student
from autograder.gradebook.totals import StudentGrade
from autograder.lms.times import time_text
from autograder.runner.lateness import LatePolicy

_REASONS = {
    HoldKind.BY_STAFF: "Held by staff: {detail}",
    HoldKind.NOT_GRADED: "Grading failed or did not finish. {detail}",
    HoldKind.UNGRADED_QUESTIONS: "The work was graded before the unit had: {detail}.",
    HoldKind.DOUBTFUL_RESULT: "{detail}",
    HoldKind.OLDER_NOTEBOOK: "{detail}",
    HoldKind.OTHER_DATASET: "{detail}",
    HoldKind.OTHER_ID: 'The findings are on the data set for "{detail}", which is no id of theirs.',
    HoldKind.SHARED_ID: 'The findings are under the id "{detail}", and so are those of {others}.',
    HoldKind.UNKNOWN_LATENESS: "How late the work was is unknown.",
    HoldKind.NO_DUE_TIME: "Late work costs points, but no due time is set.",
    HoldKind.SLIP_DAYS: "The work is late, and slip days have not been worked out for it.",
    HoldKind.EARLIER_LATENESS: "Their slip days are unknown, since their lateness in {detail} is.",
    HoldKind.MISSING_WORK: "The LMS has work of theirs that was not in a download. {detail}",
    HoldKind.POSSIBLE_MATCH: "This may be the same student as {others}.",
    HoldKind.NOT_ON_ROSTER: "The upload matches nobody on the roster. It may be from {others}.",
    HoldKind.UNCLAIMED_WORK: "They have no work, but the upload of {others} may be theirs.",
    HoldKind.UNKNOWN_GROUP: "They have no work, but the upload of {others} may be a group's.",
    HoldKind.GROUP_WORK: "They have no work, but in their group {others} has.",
}
_GRADE_AGAIN = "fairlab grade-class {unit} DOWNLOAD --out {folder}"
_RELEASE = "fairlab release {folder} {student}"
_TERM = "fairlab term {folder} OTHER_UNITS... --out term.csv"
_OVERRIDE = "fairlab override {folder} {student} --question findings --points N --reason TEXT"
_SETTLE_FINDINGS = f"{_OVERRIDE}, or {_RELEASE}"
_COMMANDS = {
    HoldKind.BY_STAFF: _RELEASE,
    HoldKind.NOT_GRADED: _GRADE_AGAIN,
    HoldKind.UNGRADED_QUESTIONS: _GRADE_AGAIN,
    HoldKind.DOUBTFUL_RESULT: f"{_GRADE_AGAIN}, or {_RELEASE}",
    HoldKind.OLDER_NOTEBOOK: f"{_GRADE_AGAIN} --autograder RELEASED_ZIP, or {_RELEASE}",
    HoldKind.OTHER_DATASET: _SETTLE_FINDINGS,
    HoldKind.OTHER_ID: _SETTLE_FINDINGS,
    HoldKind.SHARED_ID: _SETTLE_FINDINGS,
    HoldKind.UNKNOWN_LATENESS: "fairlab lateness {folder} {student} --submitted TIME",
    HoldKind.NO_DUE_TIME: "fairlab late {folder} --due TIME",
    HoldKind.SLIP_DAYS: _TERM,
    HoldKind.EARLIER_LATENESS: f"fairlab lateness in that unit, then {_TERM}",
    HoldKind.MISSING_WORK: f"{_GRADE_AGAIN}, or {_RELEASE}",
    HoldKind.POSSIBLE_MATCH: f"fairlab match {{folder}} {{student}} {{other}}, or {_RELEASE}",
    HoldKind.NOT_ON_ROSTER: f"fairlab match {{folder}} {{student}} STUDENT, or {_RELEASE}",
    HoldKind.UNCLAIMED_WORK: f"fairlab match {{folder}} {{other}} {{student}}, or {_RELEASE}",
    HoldKind.UNKNOWN_GROUP: f"fairlab gradebook {{folder}} --roster GROUPS, or {_RELEASE}",
    HoldKind.GROUP_WORK: f"fairlab choose {{folder}} {{student}} --attempt N, or {_RELEASE}",
}
_NOTICES = {
    NoticeKind.REFUSED: "It could not be graded. {all}",
    NoticeKind.UNTOUCHED: "No answer is written. Is this the untouched notebook?",
    NoticeKind.EARLIER_TESTS: "Earlier tests graded it. Give this upload to grade-class again.",
    NoticeKind.GRADERS_NOTE: "{all}",
    NoticeKind.STOPPED: "Stopped by a limit, an exit or a crash: {all}.",
    NoticeKind.SYNTAX_ERROR: "A syntax error, or a cell of the wrong type: {all}.",
    NoticeKind.BLANK: "No answer stands under: {all}.",
    NoticeKind.NO_TAG: "The notebook has lost the place for: {all}. See its other text.",
    NoticeKind.OMISSIONS: "Part of the answer is only in the notebook: {all}.",
    NoticeKind.FLAGGED: "Flagged for a second look: {all}.",
    NoticeKind.ANSWER_CHANGED: "It changed after it was marked: {all}.",
    NoticeKind.EARLIER_OVERRIDE: "Other work counts than when staff overrode: {all}.",
}
DEFECTS: dict[str, str] = {
    Defect.REFUSED: "it could not be graded",
    Defect.UNTOUCHED: "it has no answer",
    Defect.TOO_LATE: "it is too late to earn anything",
}


def hold_reason(hold: Hold) -> str:
    """Return the sentence that says why a total is held."""
    others = " or ".join(student.label for student in hold.others)
    detail = hold.detail.strip().rpartition("\n")[2]  # of a traceback, the error
    return _REASONS[hold.kind].format(detail=detail, others=others).strip()


def hold_command(hold: Hold, grade: StudentGrade, folder: Path) -> str:
    """Return the command that settles a hold. Staff fill in any word in capitals."""
    return _COMMANDS[hold.kind].format(
        unit=grade.outline.unit,
        folder=shlex.quote(str(folder)),
        student=_argument(grade.student, hold),
        other=_argument(hold.others[0], hold) if len(hold.others) == 1 else "OTHER",
    )


def notice_text(notice: Notice) -> str:
    if notice.kind is NoticeKind.LATER_ATTEMPT:
        attempt, defect, refusal = notice.subjects
        why = DEFECTS.get(defect, "staff chose another")
        return f"A later attempt, number {attempt}, does not count: {why}. {refusal}".strip()
    return _NOTICES[notice.kind].format(all=", ".join(notice.subjects))


def policy_text(policy: LatePolicy) -> str:
    due = policy.due and policy.on_course_clock(policy.due)
    sentences = [
        f"Due: {time_text(due) or 'not set'}.",
        f"Grace: {policy.grace_minutes:g} minutes.",
        f"Penalty: {policy.percent_per_day:g}% a day.",
    ]
    if policy.max_days is not None:
        sentences.append(f"After {policy.max_days} days, work earns nothing.")
    if policy.slip_days:
        sentences.append(f"Slip days for the term: {policy.slip_days}.")
    return " ".join(sentences)


def _argument(student: Student, hold: Hold) -> str:
    """Return how a command names a student. Two who may be one often share an id or a name."""
    name = student.student_id or student.email
    return shlex.quote(name) if name and not hold.others else student.handle
