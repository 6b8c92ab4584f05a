"""Points that staff set for one student, in place of what was worked out."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from autograder.errors import FairlabError
from autograder.gradebook.checks import check_points, checked_text
from autograder.gradebook.counting import timeline_of
from autograder.gradebook.database import Record, among
from autograder.gradebook.outline import Outline
from autograder.settings import suggestion

SUMS = ("score", "optional_points", "written", "total")
TYPED_REASON = "Set in the gradebook."


@dataclass(frozen=True)
class Override:
    """The share of a question or a sum that staff gave, as `points` of `out_of`."""

    points: float
    out_of: float
    reason: str  # the student reads it
    attempt: int | None  # the one that counted when it was set
    who: str

    def points_in(self, outline: Outline, target: str) -> float:
        """Return the same share of what the target is worth in `outline`."""
        if not self.out_of:
            return self.points
        return round(self.points * maximum_of(outline, target) / self.out_of, 2)


def all_overrides(
    record: Record, students: Collection[int] | None = None
) -> dict[int, dict[str, Override]]:
    """Return the overrides by student, and then by question or sum."""
    found: dict[int, dict[str, Override]] = defaultdict(dict)
    query = f"SELECT * FROM overrides WHERE {among('student', students)}"
    for student, target, *override in record.rows(query):
        found[student][target] = Override(*override)
    return found


def target_of(question: str) -> str:
    """Return the name of a question's override. A unit may have a question called `total`."""
    return f"{question} points" if question in SUMS else question


def maximum_of(outline: Outline, target: str) -> float:
    """Return what a question or a sum is out of, which leaves out extra credit."""
    maxima = {target_of(name): item.points for name, item in outline.items.items()}
    maxima |= {
        "score": outline.code_maximum,
        "written": outline.written_maximum,
        "optional_points": sum(item.points for item in outline.items.values() if item.optional),
        "total": outline.maximum,
    }
    if target not in maxima:
        raise FairlabError(f"There is no question or sum `{target}`. {suggestion(target, maxima)}")
    return round(maxima[target], 2)


def highest(outline: Outline, target: str) -> float:
    """Return the most that a question or a sum can come to, with any extra credit."""
    parts = {"score": outline.questions, "written": outline.written, "total": outline.items}
    if target in parts:
        return round(sum(map(outline.worth, parts[target])), 2)
    return maximum_of(outline, target)


def set_override(record: Record, student: int, target: str, points: float, reason: str) -> None:
    """Set the points of a question or of one of `SUMS`. A `total` takes no late penalty."""
    check_points(points, 0, highest(record.outline, target), f"The points for {target}")
    reason = checked_text(reason, "An override's reason", required=True)
    with record.transaction():
        attempt = timeline_of(record, student).attempt
        record.put(
            "overrides",
            student=student,
            target=target,
            points=points,
            out_of=maximum_of(record.outline, target),
            reason=reason,
            attempt=attempt and attempt.id,
            who=record.who,
        )
        record.log(f"Overrode with {points:g}: {reason}", student, question=target)


def remove_override(record: Record, student: int, target: str) -> None:
    place = "FROM overrides WHERE student = ? AND target = ?"
    with record.transaction():
        if not record.rows(f"SELECT 1 {place}", student, target):
            raise FairlabError(f"This student has no override of {target}.")
        record.run(f"DELETE {place}", student, target)
        record.log("Removed the override.", student, question=target)


def remove_placeholders(record: Record) -> None:
    """Remove each zero that was typed in gradebook.csv for a student whose work came later."""
    for student, target in record.rows(
        "SELECT student, target FROM overrides WHERE points = 0 AND attempt IS NULL AND reason = ? "
        "AND student IN (SELECT student FROM attempt_students JOIN attempts ON attempt = id "
        "WHERE digest != '')",
        TYPED_REASON,
    ):
        remove_override(record, student, target)
