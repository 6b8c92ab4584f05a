"""The columns of gradebook.csv, and its rows as the record has them."""

from autograder.gradebook.outline import Outline
from autograder.gradebook.overrides import SUMS, highest
from autograder.gradebook.students import IDENTITY
from autograder.gradebook.totals import StudentGrade
from autograder.gradebook.wording import hold_reason
from autograder.lms.sheet import Row, as_text, number_text
from autograder.lms.times import time_text

FILE = "gradebook.csv"
KEY = "key"
ABOUT = (*IDENTITY, "group_members", "submitted", "lateness", "export_status", "status", "upload")
NUMBERS = ("score", "optional_points", "written", "kept", "late_penalty", "adjustments", "total")
FIXED = (*ABOUT, *NUMBERS, "held", "unmarked")


def question_columns(outline: Outline) -> dict[str, str]:
    """Return the question in each column. Optional code shows only in `optional_points`."""
    shown = [name for name, item in outline.questions.items() if not item.optional]
    names = [*shown, *outline.written]
    return {f"{name} points" if name in (*FIXED, KEY) else name: name for name in names}


def our_columns(outline: Outline) -> list[str]:
    """Return every column that fairlab fills, but the key."""
    return [*FIXED, *question_columns(outline)]


def maxima_of(outline: Outline) -> dict[str, float]:
    """Return the most that may be typed in each column of points."""
    questions = {c: outline.items[name].points for c, name in question_columns(outline).items()}
    return questions | {name: highest(outline, name) for name in SUMS}


def row_of(grade: StudentGrade) -> Row:
    """Return a student's cells in `our_columns`."""
    student, attempt = grade.student, grade.attempt
    texts = dict.fromkeys(ABOUT, "") | {name: getattr(student, name) for name in IDENTITY}
    texts |= {"status": grade.status, "held": " ".join(map(hold_reason, grade.holds))}
    if attempt:
        time = grade.timeline.typed_times.get(attempt.id, attempt.time)
        texts |= {
            "group_members": "; ".join(each.name for each in grade.group if each.id != student.id),
            "submitted": time_text(time.submitted or attempt.submitted),
            "lateness": str(grade.lateness),
            "export_status": attempt.lms_status,
            "upload": attempt.key,
        }
    numbers = {
        "score": grade.code,
        "optional_points": grade.optional,
        "written": grade.written,
        "kept": grade.kept,
        "late_penalty": grade.penalty,
        "adjustments": grade.adjustment,
        "total": grade.total,
        "unmarked": len(grade.unmarked),
    }
    numbers |= {c: grade.points[name] for c, name in question_columns(grade.outline).items()}
    cells = {column: as_text(text) for column, text in texts.items()}
    return cells | {column: number_text(number) for column, number in numbers.items()}
