"""Store the cells of text that staff typed into the gradebook.csv of an earlier release."""

from autograder.gradebook.counting import EXCUSED, set_lateness, timeline_of
from autograder.gradebook.database import Record
from autograder.gradebook.holds import hold
from autograder.gradebook.students import IDENTITY
from autograder.lms.sheet import Row
from autograder.lms.times import read_duration

# What was typed in these columns changed no points, so it stays as a note beside them.
_NOTES = ("group_members", "submitted", "export_status", "status", "upload")


def take_typed_cells(record: Record, student: int, cells: Row) -> Row:
    """Store a student's corrected identity and typed lateness, and return their own cells."""
    own: Row = {}
    for column, text in cells.items():
        if column in IDENTITY:
            record.update("students", student, **{f"typed_{column}": text})
        elif column == "lateness":
            own |= _take_lateness(record, student, text)
        else:
            own[f"{column} note" if column in _NOTES else column] = text
    return own


def _take_lateness(record: Record, student: int, text: str) -> Row:
    lateness = EXCUSED if text.lower() == EXCUSED else read_duration(text)
    timeline = timeline_of(record, student)
    if lateness == EXCUSED or (lateness is not None and timeline.attempt):
        set_lateness(record, student, lateness)
        return {}
    if timeline.attempt and timeline.policy.costs_points:
        hold(record, student, f"Their typed lateness, `{text}`, is not a length of time.")
    return {"lateness note": text}
